// What is timed: the built package with a module that `sasy compile` wrote, or the hand-written evaluator.
import type { Action, Decision, Message, Session, SessionEvent } from "../../runtime/index.ts";
import { HandWrittenPayments } from "../peers/payments.ts";
import { builtRuntime, moduleOf } from "../places.ts";

export type Subject = Pick<Session, "record" | "check">;

export type Evaluator = "sasy" | "hand-written";

/** Returns a function that opens a session. */
export async function load(evaluator: Evaluator, policy: string): Promise<() => Subject> {
  if (evaluator === "hand-written") return () => new HandWrittenPayments();
  const { createSession }: typeof import("../../runtime/index.ts") = await import(builtRuntime.href);
  const compiled = await import(moduleOf(policy).href);
  return () => createSession(compiled.default);
}

/** Earlier messages are named by their place in the session. */
export type Step =
  | { readonly message: Message; readonly inherit: number | undefined; readonly inputs: readonly number[] }
  | { readonly action: Action; readonly inputs: readonly number[] };

/** One session's lines, ready to be played with next to no work but the subject's own. */
export function stepsOf(events: readonly SessionEvent[]): Step[] {
  const places = new Map<string | undefined, number>();
  const placesOf = (ids: readonly string[] = []): number[] => ids.map((id) => places.get(id) as number);
  return events.flatMap((event): Step[] => {
    if (event.type === "session") return [];
    if (event.type === "check" && event.action)
      return [{ action: event.action, inputs: placesOf(event.inputs) }];
    if (event.type !== "message") throw new Error(`the benchmark cannot play this \`${event.type}\` line`);
    places.set(event.id, places.size);
    // One shape for all, so that reading them back costs the timed loop nothing.
    const { role, text, agent, toolCalls, resultOf, failureOf } = event;
    const message = { role, text, agent, toolCalls, resultOf, failureOf };
    return [{ message, inherit: places.get(event.inherit), inputs: placesOf(event.inputs) }];
  });
}

export function play(subject: Subject, steps: readonly Step[]): Decision[] {
  const ids: string[] = [];
  const decisions: Decision[] = [];
  for (const step of steps) {
    const inputs = step.inputs.map((place) => ids[place] as string);
    if ("action" in step) {
      decisions.push(subject.check(step.action, inputs));
    } else {
      const { role, text, agent, toolCalls, resultOf, failureOf } = step.message;
      const inherit = step.inherit === undefined ? undefined : ids[step.inherit];
      ids.push(subject.record({ role, text, agent, toolCalls, resultOf, failureOf, inherit, inputs }));
    }
  }
  return decisions;
}
