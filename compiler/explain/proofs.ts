import type { Variable } from "../core/program.ts";
import type { Model } from "../interpreter/model.ts";
import type { Derivation } from "../interpreter/table.ts";
import { conditionsOf, namedVariables, quoteRule } from "./conditions.ts";
import type { ProofCondition, ProofStep } from "./explanation.ts";
import { type Fact, supportOf } from "./support.ts";
import { showBindings, showRow } from "./wording.ts";

/** Writes proofs into one list of steps. It keeps no stack, since a flow's proof is as long as its path. */
export class Proofs {
  readonly steps: ProofStep[] = [];
  readonly #model: Model;
  readonly #places = new Map<unknown, number>();
  readonly #facts: Fact[] = [];

  constructor(model: Model) {
    this.#model = model;
  }

  /** The place of the last step in the proof of `fact`. */
  prove(fact: Fact): number {
    const place = this.#placeOf(fact);
    while (this.steps.length < this.#facts.length) {
      this.steps.push(this.#stepFor(this.#facts[this.steps.length] as Fact));
    }
    return place;
  }

  #placeOf(fact: Fact): number {
    const { relation, row } = fact;
    const key = row.derivation ?? `${relation.name} ${this.#model.numbering.keyOf(row.cells)}`;
    const place = this.#places.get(key) ?? this.#facts.push(fact) - 1;
    this.#places.set(key, place);
    return place;
  }

  #stepFor({ relation, row: { cells, doubt, derivation } }: Fact): ProofStep {
    const step = { fact: showRow(relation, cells), ...(doubt && { failure: doubt.message }) };
    if (!derivation?.rule.source.authored) return { ...step, conditions: [] };
    return { ...step, rule: quoteRule(derivation.rule), conditions: this.#conditionsIn(derivation) };
  }

  #conditionsIn(derivation: Derivation): ProofCondition[] {
    const named = new Set<Variable>();
    return conditionsOf(derivation.rule)
      .filter(({ inHead }) => !inHead)
      .map((condition) => {
        const fresh = namedVariables(condition).filter((variable) => !named.has(variable));
        for (const variable of fresh) named.add(variable);
        const { facts, abridged } = supportOf(this.#model, derivation, condition.literals);
        return {
          text: condition.text,
          bindings: showBindings(fresh, derivation.bindings),
          premises: facts
            .filter(({ relation }) => relation.origin !== "lowering")
            .map((fact) => this.#placeOf(fact)),
          ...(abridged && { abridged }),
        };
      });
  }
}
