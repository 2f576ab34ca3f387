// Follows values from where they arise, through the variables of a rule and the columns of its head.

import { atomsIn, componentsOf } from "../../core/components.ts";
import { groupBy } from "../../core/group-by.ts";
import { literalsIn } from "../../core/literals.ts";
import type { Literal, Pattern, Relation, Rule } from "../../core/program.ts";

export type Labels = ReadonlySet<string>;

export interface Tracker {
  readonly rule: Rule;
  labelsOf(pattern: Pattern | undefined): Labels;
  label(pattern: Pattern | undefined, labels: Iterable<string>): void;
}

/** The labels that may reach each place. */
export interface Flow {
  at(rule: Rule, pattern: Pattern | undefined): Labels;
  inColumn(relation: Relation, index: number): Labels;
}

const none: Labels = new Set();

class LabelTable<Owner, Place> {
  readonly #labels = new Map<Owner, Map<Place, Set<string>>>();
  /** Grows with every new label. */
  size = 0;

  get(owner: Owner, place: Place): Labels {
    return this.#labels.get(owner)?.get(place) ?? none;
  }

  add(owner: Owner, place: Place, labels: Iterable<string>): void {
    for (const label of labels) {
      if (this.get(owner, place).has(label)) continue;
      const places = this.#labels.get(owner) ?? new Map<Place, Set<string>>();
      this.#labels.set(owner, places.set(place, (places.get(place) ?? new Set<string>()).add(label)));
      this.size += 1;
    }
  }
}

/** Labels pass through positive atoms, `=`, `min` and `max` unaided. `step` starts them, and adds other ways. */
export function traceFlow(rules: readonly Rule[], step: (literal: Literal, tracker: Tracker) => void): Flow {
  const variables = new LabelTable<Rule, Pattern | undefined>();
  const columns = new LabelTable<Relation, number>();
  const visit = (rule: Rule): void => {
    const tracker: Tracker = {
      rule,
      labelsOf: (pattern) => variables.get(rule, pattern),
      label: (pattern, labels) => {
        if (pattern?.kind === "variable") variables.add(rule, pattern, labels);
      },
    };
    const literals = literalsIn(rule.body);
    for (let before = -1; before !== variables.size; ) {
      before = variables.size;
      for (const literal of literals) {
        pass(literal, tracker, columns);
        step(literal, tracker);
      }
    }
    for (const [index, term] of rule.head.entries())
      columns.add(rule.relation, index, tracker.labelsOf(term));
  };
  const withBodies = rules.filter((rule) => rule.body.length > 0);
  const rulesOf = groupBy(withBodies, (rule) => rule.relation);
  const reads = withBodies.flatMap((rule) => atomsIn(rule.body).map(({ relation }) => ({ rule, relation })));
  const readersOf = groupBy(reads, (read) => read.relation);
  const pending = new Set(
    componentsOf(withBodies).flatMap(({ relations }) => relations.flatMap((one) => rulesOf.get(one) ?? [])),
  );
  // A set's iterator also visits what is added on the way.
  for (const rule of pending) {
    pending.delete(rule);
    const before = columns.size;
    visit(rule);
    if (columns.size > before) for (const read of readersOf.get(rule.relation) ?? []) pending.add(read.rule);
  }
  return {
    at: (rule, pattern) => variables.get(rule, pattern),
    inColumn: (relation, index) => columns.get(relation, index),
  };
}

function pass(literal: Literal, { label, labelsOf }: Tracker, columns: LabelTable<Relation, number>): void {
  if (literal.kind === "atom" && !literal.negated) {
    for (const [index, arg] of literal.args.entries()) label(arg, columns.get(literal.relation, index));
  } else if (literal.kind === "compare" && literal.operator === "=") {
    label(literal.left, labelsOf(literal.right));
    label(literal.right, labelsOf(literal.left));
  } else if (literal.kind === "aggregate" && (literal.aggregator === "min" || literal.aggregator === "max")) {
    label(literal.result, labelsOf(literal.target));
    for (const { inside, outside } of literal.witnesses) label(outside, labelsOf(inside));
  }
}
