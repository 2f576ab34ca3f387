import type { RuleLocation } from "../../runtime/decision.ts";
import type { SessionEvent } from "../../runtime/log/events.ts";
import type { Program } from "../core/program.ts";
import { Interpreter } from "../interpreter/interpreter.ts";
import type { Functors } from "../interpreter/operations.ts";
import { situationsIn } from "../interpreter/situation.ts";
import { Explainer } from "./explainer.ts";
import type { Explanation } from "./explanation.ts";
import { subjectsOf } from "./subjects.ts";

export interface CheckOptions {
  /** The place of the check among the events, from 0. The last check unless given. */
  readonly at?: number | undefined;
  /** Explain only the rule that stands on this line, of the policy's own file unless another is named. */
  readonly rule?: number | RuleLocation | undefined;
  readonly functors?: Functors | undefined;
  /** The steps of work that the decision may take, and again each rule's explanation. */
  readonly work?: number | undefined;
}

/** Explains one check among valid events. */
export function explainCheck(
  program: Program,
  events: readonly SessionEvent[],
  { at = events.findLastIndex(({ type }) => type === "check"), rule, functors, work }: CheckOptions = {},
): Explanation {
  const subjects = subjectsOf(program, rule);
  const interpreter = new Interpreter(program, { functors, work, proofs: true });
  const start = events.findLastIndex(({ type }, index) => type === "session" && index <= at);
  const session = events.slice(Math.max(start, 0), at + 1);
  const facts = session.filter(({ type }, index) => type !== "check" || index === session.length - 1);
  const [check] = events[at] ? situationsIn(facts) : [];
  if (!check) throw new RangeError(at < 0 ? "the events hold no check" : `event ${at} is not a check`);
  const model = interpreter.modelOf(check.situation);
  return new Explainer(model).explain(subjects, interpreter.decide(model));
}
