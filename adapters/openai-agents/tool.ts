import type { FunctionTool } from "@openai/agents";
import type { ProposedCall } from "../core/entry.ts";
import { copyOf } from "../core/intercept.ts";
import { RunningCall } from "../core/running-call.ts";
import { expecting, type Invoked, invoke, parsedArguments } from "./invocation.ts";
import { toolNameOf } from "./items.ts";
import { type Place, places, type Run } from "./run.ts";

/** A saved state holds the copies of the run that it came from. */
const originals = new WeakMap<FunctionTool, FunctionTool>();

/** An agent that ran as the tool is waiting for approval, so the tool has no result yet. */
class Interrupted extends Error {
  readonly value: unknown;

  constructor(value: unknown) {
    super("The call is waiting for approval");
    this.value = value;
  }
}

/** In a handler, any run is a sub-agent of its call, for as long as that lasts. */
export function placeInCall(run: Run, reachesUser: boolean): Place {
  const call = RunningCall.current();
  return { nested: () => (call?.running ? { monitor: run.monitor, caller: {}, reachesUser } : undefined) };
}

/** Says why a call that no recorded reply made does not run. Gives nothing when only observing. */
export function refuseUnrecorded({ monitor }: Run, name: string): string | undefined {
  const problem = `The call to ${name} cannot be checked: the reply that made it was not recorded`;
  monitor.warn(problem);
  return monitor.settings.observeOnly ? undefined : problem;
}

function isMalformed({ args }: ProposedCall): boolean {
  return typeof args !== "object" || args === null || Array.isArray(args);
}

export function protectTool(run: Run, given: FunctionTool): FunctionTool {
  const tool = originals.get(given) ?? given;
  const isOurs = ({ tool: name }: ProposedCall) => name === tool.name || name.endsWith(`.${tool.name}`);
  const reachesUser = run.settings.reachesUser ?? RunningCall.current()?.running !== true;
  // The tool of `asTool` passes its agent's interruptions on.
  const passesOn = reachesUser && "on" in tool;

  const needsApproval: FunctionTool["needsApproval"] = async (context, input, callId) => {
    const call = run.calls.find((other) => other.id === callId && isOurs(other));
    const request =
      call && run.requestFor({ ...call, args: await parsedArguments(tool, context, JSON.stringify(input)) });
    const conversation = await run.conversation();
    const canAsk = request !== undefined && conversation.canPause(request, reachesUser);
    if (canAsk && (await conversation.previewAsk(request)) !== undefined) return true;
    return tool.needsApproval(context, input, callId);
  };

  const checkAndInvoke: FunctionTool["invoke"] = async (context, input, details) => {
    const id = details?.toolCall?.callId ?? "";
    const name = toolNameOf(details?.toolCall ?? tool);
    const request = run.requestFor({ id, tool: name, args: await parsedArguments(tool, context, input) });
    if (request === undefined) return refuseUnrecorded(run, name) ?? tool.invoke(context, input, details);
    const conversation = await run.conversation();
    const startsAnew = run.isResuming && details?.resumeState === undefined;
    const refusal = startsAnew ? await conversation.whyNotPending(request) : undefined;
    if (refusal !== undefined) return refusal;
    const approved = run.isResuming && context.isToolApproved({ toolName: name, callId: id }) === true;
    let thrown: unknown;

    async function handle(args: unknown): Promise<Invoked> {
      const results: Parameters<NonNullable<Place["onResult"]>>[0][] = [];
      const place = { ...placeInCall(run, passesOn), onResult: results.push.bind(results) };
      const invoked = await places.run(place, () =>
        args === request?.args
          ? invoke(tool, context, input, expecting(args, details))
          : invoke(tool, context, JSON.stringify(args), details),
      );
      if (passesOn && results.some(({ interruptions }) => interruptions?.length))
        throw new Interrupted(invoked.value);
      return invoked;
    }

    try {
      const outcome = await conversation.runTool(request, {
        run: (args) =>
          handle(args).catch((error: unknown) => {
            thrown = error;
            throw error;
          }),
        describe: ({ text, metadata, failed }) => ({ text, metadata, failed }),
        // A saved state may come from a client, so its approval counts only for a question that is open.
        approval: ({ resumed }) => (approved && resumed ? { approved } : undefined),
        suspends: (error) => error instanceof Interrupted,
        signal: details?.signal,
      });
      // A throw ends the run, which only the tool's own may do.
      if (outcome.status === "threw" && outcome.error === thrown) throw thrown;
      return outcome.status === "returned" ? outcome.value.value : outcome.text;
    } catch (error) {
      if (error instanceof Interrupted) return error.value;
      throw error;
    }
  };

  const copy = copyOf(tool, {
    invoke: { value: checkAndInvoke, enumerable: true },
    // For arguments that are no JSON object, the SDK asks a person unless the tool's answer is a constant.
    needsApproval: {
      get: () => (run.calls.filter(isOurs).some(isMalformed) ? tool.needsApproval : needsApproval),
      enumerable: true,
    },
  });
  originals.set(copy, tool);
  run.checked.add(tool.name);
  return copy;
}
