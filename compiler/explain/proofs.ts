import type { Model } from "../interpreter/model.ts";
import type { Derivation } from "../interpreter/table.ts";
import { type Condition, conditionsOf, quoteRule, withValues } from "./conditions.ts";
import type { ProofCondition, ProofStep } from "./explanation.ts";
import type { Values } from "./observations.ts";
import { type Fact, supportOf } from "./support.ts";
import { showRow } from "./wording.ts";

export type Remarks = Pick<ProofCondition, "notes" | "causes">;

/** Writes proofs into one list of steps. It keeps no stack, since a flow's proof is as long as its path. */
export class Proofs {
  readonly steps: ProofStep[] = [];
  readonly #model: Model;
  readonly #places = new Map<unknown, number>();
  readonly #facts: Fact[] = [];

  constructor(model: Model) {
    this.#model = model;
  }

  /** The place that the last step in the proof of `fact` has, or will have after `write`. */
  placeOf(fact: Fact): number {
    const { relation, row } = fact;
    const key = row.derivation ?? `${relation.name} ${this.#model.numbering.keyOf(row.cells)}`;
    const place = this.#places.get(key) ?? this.#facts.push(fact) - 1;
    this.#places.set(key, place);
    return place;
  }

  /** Writes every step that has a place, and the steps that those rest on, nearest first. */
  write(remark: (condition: Condition, values: Values) => Remarks): void {
    while (this.steps.length < this.#facts.length) {
      const { relation, row } = this.#facts[this.steps.length] as Fact;
      const { cells, doubt, derivation } = row;
      const step = { fact: showRow(relation, cells), ...(doubt && { failure: doubt.message }) };
      this.steps.push(
        derivation?.rule.source.authored
          ? { ...step, rule: quoteRule(derivation.rule), conditions: this.#conditionsIn(derivation, remark) }
          : { ...step, conditions: [] },
      );
    }
  }

  #conditionsIn(
    derivation: Derivation,
    remark: (condition: Condition, values: Values) => Remarks,
  ): ProofCondition[] {
    const conditions = conditionsOf(derivation.rule).filter(({ inHead }) => !inHead);
    return withValues(conditions, derivation.bindings).map((held, at) => {
      const condition = conditions[at] as Condition;
      const { facts, abridged } = supportOf(this.#model, derivation, condition.literals);
      return {
        ...held,
        premises: facts
          .filter(({ relation }) => relation.origin !== "lowering")
          .map((fact) => this.placeOf(fact)),
        ...(abridged && { abridged }),
        ...remark(condition, derivation.bindings),
      };
    });
  }
}
