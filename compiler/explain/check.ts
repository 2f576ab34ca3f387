import type { Decision, RuleLocation } from "../../runtime/decision.ts";
import type { CheckEvent, SessionEvent } from "../../runtime/log/events.ts";
import { standingAlone } from "../../runtime/log/extras.ts";
import type { Program } from "../core/program.ts";
import { type Check, checksAmong } from "../interpreter/check-facts.ts";
import { Interpreter } from "../interpreter/interpreter.ts";
import type { Functors } from "../interpreter/operations.ts";
import { closureRows } from "./closures.ts";
import { Explainer } from "./explainer.ts";
import type { Explanation } from "./explanation.ts";
import { type Subject, subjectsOf } from "./subjects.ts";

export interface CheckOptions {
  /** The place of the check among the events, from 0. The last check unless given. */
  readonly at?: number | undefined;
  /** Explain only the rule that stands on this line, of the policy's own file unless another is named. */
  readonly rule?: number | RuleLocation | undefined;
  readonly functors?: Functors | undefined;
  /** The steps of work that the explanation of one rule may take. */
  readonly work?: number | undefined;
}

export interface Moment {
  /** All that the check sees, from its session's first line on, and then the check. */
  readonly events: readonly SessionEvent[];
  /** Each of those messages' place among all the events. */
  readonly places: ReadonlyMap<string, number>;
}

export function sessionStart(events: readonly SessionEvent[], at: number): number {
  return Math.max(
    0,
    events.findLastIndex(({ type }, index) => type === "session" && index <= at),
  );
}

export function momentOf(
  all: readonly SessionEvent[],
  at = all.findLastIndex(({ type }) => type === "check"),
): Moment {
  if (all[at]?.type !== "check") {
    const hasCheck = all.some(({ type }) => type === "check");
    throw new RangeError(hasCheck ? `the event at index ${at} is not a check` : "the events hold no check");
  }
  const events: SessionEvent[] = [];
  const checks: CheckEvent[] = [];
  const places = new Map<string, number>();
  for (let index = sessionStart(all, at); index <= at; index++) {
    const event = all[index] as SessionEvent;
    if (event.type === "check") checks.push(event);
    else events.push(event);
    if (event.type === "message") places.set(event.id, index);
  }
  events.push(standingAlone(checks));
  return { events, places };
}

/** Some seconds: a person is waiting. */
const defaultWork = 30_000_000;
/** What reading one event into facts costs, in the interpreter's steps. */
const eventCost = 20;

/** Explains checks under one policy. */
export class CheckExplainer {
  /** The steps of work that its explanations have taken. */
  spent = 0;
  readonly #subjects: readonly Subject[];
  readonly #interpreter: Interpreter;

  constructor(program: Program, { rule, functors, work = defaultWork }: CheckOptions) {
    this.#subjects = subjectsOf(program, rule);
    this.#interpreter = new Interpreter(program, { functors, work, proofs: true, shortcut: closureRows });
  }

  /** Without `decisions`, the interpreter makes them. */
  explain({ events, places }: Moment, decisions?: readonly Decision[]): Explanation {
    const [check] = checksAmong(events);
    const model = this.#interpreter.modelOf((check as Check).checkFacts);
    const decided = decisions ?? this.#interpreter.decide(model);
    const explanation = new Explainer(model).explain(this.#subjects, decided, places);
    this.spent += model.budget.total + eventCost * events.length;
    return explanation;
  }
}

/** Explains one check among valid events. */
export function explainCheck(
  program: Program,
  events: readonly SessionEvent[],
  options: CheckOptions = {},
): Explanation {
  return new CheckExplainer(program, options).explain(momentOf(events, options.at));
}
