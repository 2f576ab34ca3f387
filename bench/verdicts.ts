// No time counts until the evaluators agree on what they decide.
import { isDeepStrictEqual } from "node:util";
import type { Decision, SessionEvent } from "../runtime/index.ts";
import { type Evaluator, load, play, stepsOf } from "./measure/subject.ts";
import { interpret } from "./peers/interpreter.ts";
import { programOf } from "./programs.ts";
import { eventsOf, type Setting } from "./workloads/workload.ts";

export async function decisionsOf(
  evaluator: Evaluator,
  policy: string,
  events: readonly SessionEvent[],
): Promise<Decision[]> {
  const open = await load(evaluator, policy);
  return play(open(), stepsOf(events));
}

export function requireSame<Answer>(where: string, ours: readonly Answer[], theirs: readonly Answer[]): void {
  if (ours.length === 0) throw new Error(`${where}: there is no check to compare`);
  for (let at = 0; at < Math.max(ours.length, theirs.length); at++) {
    if (isDeepStrictEqual(ours[at], theirs[at])) continue;
    const [our, their] = [ours[at], theirs[at]].map((answer) => JSON.stringify(answer));
    throw new Error(`${where} decides check ${at + 1} otherwise\nsasy: ${our}\npeer: ${their}`);
  }
}

/** By default on a session short enough for the interpreter to close `Edge` at every check. */
export async function compareWithInterpreter(setting: Setting, size = 120, checks = 6): Promise<void> {
  const { policy, shape } = setting;
  const events = eventsOf(setting, size, checks);
  const interpreted = Array.from(interpret(programOf(policy), events), ({ decision }) => decision);
  requireSame(
    `the interpreter (${policy}, ${shape})`,
    await decisionsOf("sasy", policy, events),
    interpreted,
  );
}
