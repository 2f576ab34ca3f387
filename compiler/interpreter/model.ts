import type { Failure } from "../../runtime/evaluator/failure.ts";
import type { Value } from "../../runtime/evaluator/value.ts";
import type { Aggregate, Relation, Rule } from "../core/program.ts";
import { evaluateAggregate } from "./aggregate.ts";
import { Budget, defaultWork, storedRowCost } from "./budget.ts";
import type { CheckFacts } from "./check-facts.ts";
import type { Component, Components, Variant } from "./components.ts";
import type { Functors } from "./operations.ts";
import type { Query } from "./query.ts";
import { type Database, type Solution, search, type Visitor } from "./search.ts";
import { suppliedRows } from "./supplied.ts";
import { type Row, type Rows, Table } from "./table.ts";
import { Numbering } from "./values.ts";

export interface ModelOptions {
  readonly functors?: Functors;
  /** Whether each row keeps its derivation. */
  readonly proofs?: boolean;
  /** The steps of work after which evaluation throws a `WorkLimitError`. */
  readonly work?: number;
  /** A quicker source for some relations' rows. The oracle of the tests takes none. */
  readonly shortcut?: (relation: Relation, model: Model) => Rows | undefined;
}

/** A program's rows at one check. A component is evaluated whole when one of its relations is first read. */
export class Model implements Database {
  readonly numbering = new Numbering();
  readonly budget: Budget;
  readonly functors: Functors;
  readonly components: Components;
  readonly checkFacts: CheckFacts;
  readonly #proofs: boolean;
  readonly #shortcut: ModelOptions["shortcut"];
  readonly #rows = new Map<Relation, Rows>();
  readonly #aggregates = new Map<Aggregate, Map<string, Value[][] | Failure>>();

  constructor(components: Components, checkFacts: CheckFacts, options: ModelOptions) {
    this.components = components;
    this.checkFacts = checkFacts;
    this.budget = new Budget(options.work ?? defaultWork);
    this.functors = options.functors ?? {};
    this.#proofs = options.proofs ?? false;
    this.#shortcut = options.shortcut;
  }

  rowsOf(relation: Relation): Rows {
    if (!this.#rows.has(relation)) {
      const rows = relation.supplied
        ? suppliedRows(relation.supplied, this.checkFacts, this)
        : this.#shortcut?.(relation, this);
      if (rows) this.#rows.set(relation, rows);
      else this.#evaluate(this.components.of(relation));
    }
    return this.#rows.get(relation) as Rows;
  }

  all(relation: Relation): Row[] {
    return [...this.rowsOf(relation).matching(relation.columns.map(() => undefined))];
  }

  /** The rows that these rules give, whether or not other rules give them too. */
  derivedBy(rules: readonly Rule[]): Table {
    const rows = new Table(this.numbering);
    for (const rule of rules) {
      this.rowsOf(rule.relation);
      this.#derive({ rule, query: this.components.queryOf(rule) }, rows);
    }
    return rows;
  }

  aggregate(literal: Aggregate, body: Query, outer: readonly Value[]): Value[][] | Failure {
    const known = this.#aggregates.get(literal) ?? new Map<string, Value[][] | Failure>();
    this.#aggregates.set(literal, known);
    const key = this.numbering.keyOf(outer);
    const outcomes = known.get(key) ?? evaluateAggregate(this, literal, body, outer);
    known.set(key, outcomes);
    return outcomes;
  }

  #evaluate({ relations, firstRound, laterRounds }: Component): void {
    const tables = (): Map<Relation, Table> =>
      new Map(relations.map((relation) => [relation, new Table(this.numbering)]));
    const settled = tables();
    const round = (variants: readonly Variant[], last?: Map<Relation, Table>): Map<Relation, Table> => {
      const fresh = tables();
      for (const variant of variants) {
        const { relation } = variant.rule;
        const changes = variant.changed && last?.get(variant.changed.relation);
        this.#derive(variant, fresh.get(relation) as Table, settled.get(relation), changes);
      }
      for (const [relation, table] of fresh) for (const row of table.all()) settled.get(relation)?.add(row);
      return fresh;
    };

    for (const [relation, table] of settled) this.#rows.set(relation, table);
    try {
      let fresh = round(firstRound);
      while ([...fresh.values()].some((table) => table.size > 0)) fresh = round(laterRounds, fresh);
    } catch (error) {
      // A later reader must not take part of a relation for the whole.
      for (const relation of relations) this.#rows.delete(relation);
      throw error;
    }
  }

  #derive({ rule, query, changed }: Variant, into: Table, except?: Table, changes?: Table): void {
    const collect: Visitor = (solution) => {
      const row = headOf(rule, solution);
      if (except?.lacks(row) === false || !into.lacks(row)) return false;
      this.budget.spend(storedRowCost);
      if (this.#proofs) {
        row.derivation = {
          rule,
          bindings: solution.bindings.snapshot(),
          premises: new Map(solution.premises),
        };
      }
      into.add(row);
      return false;
    };
    search(this, query, collect, { rowsFor: changed && changes && new Map([[changed, changes]]) });
  }
}

function headOf(rule: Rule, { bindings, doubt }: Solution): Row {
  return { cells: rule.head.map((term) => bindings.get(term)), doubt };
}
