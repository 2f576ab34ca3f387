// Coverage is asked in Datalog, so that generated code answers it as incrementally as it decides.
import type { Atom, Field, Program, Relation, Rule, SourceRule } from "../core/program.ts";
import { type Condition, conditionsOf, quoteRule } from "../explain/conditions.ts";
import { bySource } from "../interpreter/decide.ts";
import { bindsAll, variablesIn } from "../interpreter/stages.ts";

/** A relation with no columns, which holds at the checks where something happens. */
export type Probe = Relation;

export interface ConditionProbes {
  readonly line: number;
  readonly text: string;
  /** The rule fires by way of the condition if any of these holds. */
  readonly held: Probe[];
  /** The rule would give a further row without the condition. */
  readonly decided: Probe;
}

export interface RuleProbes {
  readonly file: string;
  readonly line: number;
  readonly head: string;
  /** One for each of the rule's alternatives. */
  readonly fired: readonly Probe[];
  readonly conditions: readonly ConditionProbes[];
}

/** Facts always hold, and a library's rules are not the author's to test. */
function isMeasured(rule: Rule): boolean {
  const { source, relation } = rule;
  if (!source.authored || source.file.startsWith("sasy/") || relation.origin === "lowering") return false;
  return conditionsOf(rule).some(({ inHead }) => !inHead);
}

/** `Actions(idx, _)` holds for every action, so no session could make it decide. */
function onlyNamesAction({ literals: [first, ...rest] }: Condition): boolean {
  return (
    rest.length === 0 && first?.kind === "atom" && first.relation.supplied === "Actions" && !first.negated
  );
}

/** A program with probes for each of its author's rules. */
export class Probed {
  readonly program: Program;
  readonly probes: readonly RuleProbes[];
  readonly #relations: Relation[];
  readonly #rules: Rule[];

  constructor(program: Program) {
    this.#relations = [...program.relations];
    this.#rules = [...program.rules];
    this.probes = [...bySource(program.rules.filter(isMeasured))].map(([source, rules]) =>
      this.#probe(source, rules),
    );
    this.program = { ...program, relations: this.#relations, rules: this.#rules };
  }

  #probe(source: SourceRule, rules: readonly Rule[]): RuleProbes {
    // For each head, the rows that this rule gives, whatever other rules do.
    const givenRows = new Map<Relation, Relation>();
    const conditions = new Map<number, ConditionProbes>();
    const fired = rules.map((rule) => {
      const given = givenRows.get(rule.relation) ?? this.#relation(rule.relation.columns);
      givenRows.set(rule.relation, given);
      const fires = this.#relation();
      this.#rules.push({ ...rule, relation: given }, { ...rule, relation: fires, head: [] });

      for (const condition of conditionsOf(rule)) {
        const { span, text, literals, inHead } = condition;
        const rest = rule.body.filter((literal) => !literals.includes(literal));
        if (inHead || onlyNamesAction(condition) || !bindsAll(rest, [], variablesIn(rule.head))) continue;
        const probes = conditions.get(span.start) ?? {
          line: span.line,
          text,
          held: [],
          decided: this.#relation(),
        };
        conditions.set(span.start, probes);
        probes.held.push(fires);
        const isFurther: Atom = { kind: "atom", relation: given, args: rule.head, negated: true, span };
        this.#rules.push({ relation: probes.decided, head: [], body: [...rest, isFurther], source });
      }
      return fires;
    });
    return {
      file: source.span.file.path,
      line: source.span.line,
      head: quoteRule(rules[0] as Rule).head,
      fired,
      conditions: [...conditions].sort(([a], [b]) => a - b).map(([, probes]) => probes),
    };
  }

  /** No policy can write a name with a space. */
  #relation(columns: readonly Field[] = []): Relation {
    const relation: Relation = { name: `probe ${this.#relations.length}`, origin: "lowering", columns };
    this.#relations.push(relation);
    return relation;
  }
}
