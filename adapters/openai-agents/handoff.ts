// A hand-off is checked as a call of its tool. One that is denied hands the run back to the same agent.
import type { Handoff, HandoffInputData, RunConfig } from "@openai/agents";
import { jsonOrText } from "../core/arguments.ts";
import { copyOf } from "../core/intercept.ts";
import { type AnyAgent, places, type Run } from "./run.ts";
import { placeInCall, refuseUnrecorded } from "./tool.ts";

/** A saved state holds the copies of the run that it came from. */
const originals = new WeakMap<Handoff, Handoff>();

/** The SDK has just added the item that says who took over. */
function withDenial(data: HandoffInputData, text: string): HandoffInputData {
  const item = data.newItems.at(-1);
  if (item?.type === "handoff_output_item") item.rawItem.output = { type: "text", text };
  return data;
}

export function protectHandoff(
  run: Run,
  given: Handoff,
  runFilter: RunConfig["handoffInputFilter"],
): Handoff {
  const handoff = originals.get(given) ?? given;
  const { toolName: tool } = handoff;
  let denial: string | undefined;

  const onInvokeHandoff: Handoff["onInvokeHandoff"] = async (context, input) => {
    const call = run.calls.find((other) => other.tool === tool);
    const request = call && run.requestFor({ ...call, args: jsonOrText(input || "{}") });
    if (request === undefined) {
      denial = refuseUnrecorded(run, tool);
      return denial === undefined ? handoff.onInvokeHandoff(context, input) : run.agent;
    }
    const outcome = await (await run.conversation()).runTool<AnyAgent>(request, {
      run: (args) =>
        places.run(placeInCall(run, false), () =>
          handoff.onInvokeHandoff(context, args === request.args ? input : JSON.stringify(args)),
        ),
      describe: ({ name }) => ({ text: JSON.stringify({ assistant: name }), failed: false }),
      signal: run.signal,
    });
    if (outcome.status === "threw") throw outcome.error;
    denial = outcome.status === "returned" ? undefined : outcome.text;
    return outcome.status === "returned" ? outcome.value : run.agent;
  };

  const inputFilter = (data: HandoffInputData): HandoffInputData =>
    denial === undefined ? ((handoff.inputFilter ?? runFilter)?.(data) ?? data) : withDenial(data, denial);

  const copy = copyOf(handoff, {
    onInvokeHandoff: { value: onInvokeHandoff },
    inputFilter: { value: inputFilter },
  });
  originals.set(copy, handoff);
  return copy;
}
