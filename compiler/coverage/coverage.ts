import type { Engine } from "../../runtime/evaluator/engine.ts";
import type { Policy } from "../../runtime/evaluator/policy.ts";
import type { Request } from "../../runtime/evaluator/world.ts";
import { checksIn } from "../../runtime/log/checks.ts";
import type { SessionEvent } from "../../runtime/log/events.ts";
import { queryEngines } from "../../runtime/log/queries.ts";
import type { Program } from "../core/program.ts";
import type { Functors } from "../interpreter/operations.ts";
import { instantiate } from "../load.ts";
import { type Probe, Probed, type RuleProbes } from "./probes.ts";
import { type CoverageReport, isCovered } from "./report.ts";

/** For one probe at one check: less work than a decision may take, and no clock to make a report vary. */
const limits = { work: 10_000_000, milliseconds: Number.POSITIVE_INFINITY };

/** Which of a policy's rules and conditions the checks of some sessions exercise. */
export class Coverage {
  readonly #rules: readonly RuleProbes[];
  readonly #policy: Policy;
  readonly #functors: Functors | undefined;
  /** The probes that have held at some check. */
  readonly #held = new Set<Probe>();
  readonly #fired = new Map<RuleProbes, number>();
  #checks = 0;
  #incomplete = 0;

  static async of(program: Program, functors?: Functors): Promise<Coverage> {
    const probed = new Probed(program);
    const queries = probed.probes.flatMap(({ fired, conditions }) => [
      ...fired,
      ...conditions.map(({ decided }) => decided),
    ]);
    return new Coverage(probed.probes, await instantiate(probed.program, { queries }), functors);
  }

  private constructor(rules: readonly RuleProbes[], policy: Policy, functors: Functors | undefined) {
    this.#rules = rules;
    this.#policy = policy;
    this.#functors = functors;
  }

  /** Measures every check among the events. */
  add(events: Iterable<SessionEvent>): void {
    const engineAt = queryEngines(this.#policy, this.#functors, limits);
    for (const check of checksIn(events)) this.#measure(engineAt(check), check.request);
  }

  #measure(engine: Engine, request: Request): void {
    let finished = true;
    const ask = (probe: Probe): boolean | "fails" => {
      const { rows, stopped, failure } = engine.query(probe.name, request);
      if (stopped) finished = false;
      if (rows.length > 0) this.#held.add(probe);
      return rows.length > 0 || (failure !== undefined && !stopped && "fails");
    };
    for (const rule of this.#rules) {
      const outcomes = rule.fired.map(ask);
      if (outcomes.includes(true)) this.#fired.set(rule, (this.#fired.get(rule) ?? 0) + 1);
      for (const { decided } of rule.conditions) {
        // A guard such as `has(args.force)` decides when the rule would fail without it.
        if (!this.#held.has(decided) && ask(decided) === "fails" && !outcomes.includes("fails"))
          this.#held.add(decided);
      }
    }
    this.#checks++;
    if (!finished) this.#incomplete++;
  }

  report(): CoverageReport {
    const rules = this.#rules.map((rule) => ({
      ...rule,
      fired: this.#fired.get(rule) ?? 0,
      conditions: rule.conditions.map((condition) => ({
        ...condition,
        held: condition.held.some((probe) => this.#held.has(probe)),
        decided: this.#held.has(condition.decided),
      })),
    }));
    const conditions = rules.flatMap((rule) => rule.conditions);
    const total = rules.length + conditions.length;
    const covered = rules.filter(({ fired }) => fired > 0).length + conditions.filter(isCovered).length;
    const percent = total === 0 ? 100 : Math.floor((1000 * covered) / total) / 10;
    return {
      policy: this.#policy.name,
      checks: this.#checks,
      incomplete: this.#incomplete,
      covered,
      total,
      percent,
      rules,
    };
  }
}
