// A call's output may be reported three times: by its own hook, by its batch's, and by the transcript.

import { hidesText } from "../functors/marks.ts";
import { type JsonObject, stringOf } from "../json.ts";
import type { Agents } from "./agents.ts";
import { callIn, detailsIn } from "./calls.ts";
import type { Content, Entry, Ledger } from "./ledger.ts";
import type { Feed } from "./thread.ts";

export interface Output {
  readonly callId: string;
  readonly text: string;
  /** `unsure`: a batch gives the text alone. `error`: the transcript marks refusals and failures alike. */
  readonly outcome: "returned" | "failed" | "refused" | "error" | "unsure";
  /** The structured output, where the reporter has it. */
  readonly response: JsonObject;
  /** It comes from the call's own hook. */
  readonly firstHand?: boolean;
}

/** How the host words a call that it did not run. A failed command's output starts with its exit code. */
const refusal =
  /^(Error: )?(<tool_use_error>|The user doesn't want to|Permission (to use|for this)|Claude requested permissions|PreToolUse:)/;

function launchedAgent({ response, text, outcome }: Output, tool: string | undefined): string | undefined {
  if ((tool !== "Agent" && tool !== "Task") || outcome === "failed") return undefined;
  if (response.status === "async_launched") return stringOf(response.agentId);
  return "status" in response ? undefined : /^Async agent launched.*?agentId: ([\w-]+)/s.exec(text)?.[1];
}

function outcomeOf({ callId, outcome, text }: Output, ledger: Ledger): Output["outcome"] {
  if (outcome !== "error" && outcome !== "unsure") return outcome;
  const stopped = ledger.find(`check:${callId}`) && !ledger.find(`start:${callId}`);
  if (stopped || refusal.test(text)) return "refused";
  return outcome === "error" ? "failed" : "unsure";
}

/** Whether `output` tells what its earlier report could not. */
function improves(known: Entry, { firstHand, text }: Output, outcome: Output["outcome"]): boolean {
  const { resultOf, failureOf } = known.content;
  if (outcome === "refused" || outcome === "unsure") return false;
  if (!resultOf && !failureOf) return callIn(known.inputs[0] ?? known) !== undefined;
  if (known.details.unsure) return outcome === "returned";
  return firstHand === true && known.details.hook === true && known.content.text !== text;
}

/** Records an output once, however often it is reported. `context` stands in for a call that is not known. */
export function recordOutput(
  output: Output,
  feed: Feed,
  context: readonly Entry[],
  { ledger, agents }: { ledger: Ledger; agents: Agents },
): Entry {
  const { callId, text } = output;
  const origin = ledger.find(`start:${callId}`) ?? ledger.find(`call:${callId}`);
  const call = origin && callIn(origin);
  const inputs = origin ? [origin] : context;
  const outcome = outcomeOf(output, ledger);

  const launched = launchedAgent(output, call?.tool);
  const receipt = ledger.find(`launch:${callId}`);
  if (receipt) return met(receipt, feed);
  if (launched !== undefined) {
    agents.launched(launched, callId);
    return feed.put(`launch:${callId}`, { role: "tool", text }, inputs, { launched });
  }

  const known = ledger.find(`result:${callId}`);
  if (known && !improves(known, output, outcome)) {
    met(known, feed);
    // The host adds to some outputs, and the addition may be what hides text.
    const shown = ledger.find(`shown:${callId}`);
    if (shown) return met(shown, feed);
    const addsHiddenText = hidesText(text) && !hidesText(known.content.text);
    return addsHiddenText ? feed.put(`shown:${callId}`, { role: "tool", text }, [known]) : known;
  }

  const content: Content = { role: "tool", text };
  if (!origin || !call || outcome === "refused") return feed.put(`result:${callId}`, content, inputs);
  const answers = agents.behindOutput({ id: callId, ...call }, output.response);
  return feed.put(
    `result:${callId}`,
    outcome === "returned" ? { ...content, resultOf: call } : { ...content, failureOf: call },
    [origin, ...answers],
    {
      ...detailsIn(origin),
      ...(outcome === "unsure" && { unsure: true }),
      ...(answers.length > 0 && { joins: answers.map(({ key }) => key) }),
    },
  );
}

function met(entry: Entry, feed: Feed): Entry {
  feed.meet(entry);
  return entry;
}
