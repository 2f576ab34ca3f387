import type { SessionEvent } from "../../runtime/log/events.ts";
import type { Program, Rule } from "../core/program.ts";
import { conditionsOf } from "../explain/conditions.ts";
import { WorkLimitError } from "../interpreter/budget.ts";
import { bySource } from "../interpreter/decide.ts";
import { Interpreter } from "../interpreter/interpreter.ts";
import type { Model } from "../interpreter/model.ts";
import type { Functors } from "../interpreter/operations.ts";
import { situationsIn } from "../interpreter/situation.ts";
import { Meter } from "./meter.ts";
import { type CoverageReport, isCovered } from "./report.ts";

/** For one rule at one check. Lower than the interpreter's own limit, since it is spent so often. */
const work = 10_000_000;

/** Facts always hold, and a library's rules are not the author's to test. */
function isMeasured(rule: Rule): boolean {
  const { source, relation } = rule;
  if (!source.authored || source.file.startsWith("sasy/") || relation.origin === "lowering") return false;
  return conditionsOf(rule).some(({ inHead }) => !inHead);
}

/** Which of a policy's rules and conditions the checks of some sessions exercise. */
export class Coverage {
  readonly #policy: string;
  readonly #interpreter: Interpreter;
  readonly #meters: readonly Meter[];
  #checks = 0;
  #incomplete = 0;

  constructor(program: Program, functors?: Functors) {
    this.#policy = program.name;
    this.#interpreter = new Interpreter(program, { functors, work });
    this.#meters = [...bySource(program.rules.filter(isMeasured))].map(
      ([source, rules]) => new Meter(source, rules),
    );
  }

  /** Measures every check among valid events. */
  add(events: Iterable<SessionEvent>): void {
    for (const { situation } of situationsIn(events)) {
      const model = this.#interpreter.modelOf(situation);
      const finished = this.#meters.map((meter) => measured(meter, model));
      this.#checks++;
      if (finished.includes(false)) this.#incomplete++;
    }
  }

  report(): CoverageReport {
    const rules = this.#meters.map((meter) => meter.report());
    const conditions = rules.flatMap((rule) => rule.conditions);
    const total = rules.length + conditions.length;
    const covered = rules.filter(({ fired }) => fired > 0).length + conditions.filter(isCovered).length;
    const percent = total === 0 ? 100 : Math.floor((1000 * covered) / total) / 10;
    return {
      policy: this.#policy,
      checks: this.#checks,
      incomplete: this.#incomplete,
      covered,
      total,
      percent,
      rules,
    };
  }
}

function measured(meter: Meter, model: Model): boolean {
  model.budget.renew();
  try {
    meter.measure(model);
    return true;
  } catch (error) {
    if (error instanceof WorkLimitError) return false;
    throw error;
  }
}
