// A call's output may be reported more than once: by hooks, and by the transcript.

import { hidesText } from "../functors/marks.ts";
import type { Agents } from "./agents.ts";
import { callIn, detailsIn } from "./calls.ts";
import type { Content, Entry, Ledger } from "./ledger.ts";
import type { Feed } from "./thread.ts";

export interface Output {
  readonly callId: string;
  readonly text: string;
  /** `refused`: it never ran. `error`: it failed or was refused. `unsure`: the report gives the text alone. */
  readonly outcome: "returned" | "failed" | "refused" | "error" | "unsure";
  /** For a call that starts a sub-agent: its ID, if the output tells. */
  readonly agent?: string | undefined;
  /** The output only says that this sub-agent has started. Its answer comes later. */
  readonly isLaunch?: boolean;
  /** It comes from the call's own hook. */
  readonly firstHand?: boolean;
}

function outcomeOf({ callId, outcome }: Output, ledger: Ledger): Output["outcome"] {
  if (outcome !== "error" && outcome !== "unsure") return outcome;
  const stopped = ledger.find(`check:${callId}`) && !ledger.find(`start:${callId}`);
  if (stopped) return "refused";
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

  const launched = output.isLaunch && agents.meaningOf(call).spawns === "one" ? output.agent : undefined;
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
  const answers = agents.behindOutput({ id: callId, ...call }, output.agent);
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
