import type { Rule, SourceRule } from "../core/program.ts";
import { type Condition, conditionsOf, quoteRule } from "../explain/conditions.ts";
import { headOf, type Model } from "../interpreter/model.ts";
import { prepare, type Query } from "../interpreter/query.ts";
import { search } from "../interpreter/search.ts";
import { bindsAll, variablesIn } from "../interpreter/stages.ts";
import type { RuleCoverage } from "./report.ts";

interface Tally {
  readonly line: number;
  readonly text: string;
  /** The core rules that hold the condition, each with its body less the condition. */
  readonly without: Map<Rule, Query>;
  held: boolean;
  decided: boolean;
}

/** `Actions(idx, _)` holds for every action, so no session could make it decide. */
function onlyNamesAction({ literals: [first, ...rest] }: Condition): boolean {
  return (
    rest.length === 0 && first?.kind === "atom" && first.relation.supplied === "Actions" && !first.negated
  );
}

/** Measures one source rule. */
export class Meter {
  readonly #source: SourceRule;
  readonly #rules: readonly Rule[];
  readonly #tallies = new Map<number, Tally>();
  #fired = 0;

  constructor(source: SourceRule, rules: readonly Rule[]) {
    this.#source = source;
    this.#rules = rules;
    for (const rule of rules) {
      for (const condition of conditionsOf(rule)) {
        const { span, text, literals, inHead } = condition;
        const rest = rule.body.filter((literal) => !literals.includes(literal));
        if (inHead || onlyNamesAction(condition) || !bindsAll(rest, [], variablesIn(rule.head))) continue;
        const fresh = { line: span.line, text, without: new Map(), held: false, decided: false };
        const tally = this.#tallies.get(span.start) ?? fresh;
        this.#tallies.set(span.start, tally);
        tally.without.set(rule, prepare(rest));
      }
    }
  }

  measure(model: Model): void {
    const firing = this.#rules.filter((rule) =>
      search(model, model.components.queryOf(rule), ({ doubt }) => !doubt),
    );
    if (firing.length > 0) this.#fired++;
    const tallies = [...this.#tallies.values()];
    for (const tally of tallies) tally.held ||= firing.some((rule) => tally.without.has(rule));

    const undecided = tallies.filter(({ decided }) => !decided);
    if (undecided.length === 0) return;
    const given = model.derivedBy(this.#rules);
    for (const tally of undecided) {
      tally.decided = [...tally.without].some(([rule, query]) =>
        search(model, query, (solution) => !solution.doubt && given.lacks(headOf(rule, solution))),
      );
    }
  }

  report(): RuleCoverage {
    const { span } = this.#source;
    const conditions = [...this.#tallies]
      .sort(([a], [b]) => a - b)
      .map(([, { line, text, held, decided }]) => ({ line, text, held, decided }));
    const { head } = quoteRule(this.#rules[0] as Rule);
    return { file: span.file.path, line: span.line, head, fired: this.#fired, conditions };
  }
}
