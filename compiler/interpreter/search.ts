// Finds the ways in which one body holds, by the three-valued table in core/meaning.md.
import { Failure } from "../../runtime/evaluator/failure.ts";
import type { Value } from "../../runtime/evaluator/value.ts";
import type { Aggregate, Atom, Construct, Pattern, Relation, Variable } from "../core/program.ts";
import { Bindings } from "./bindings.ts";
import type { Budget } from "./budget.ts";
import { call, compare, type Functors } from "./operations.ts";
import type { Query, Step } from "./query.ts";
import type { Row, Rows } from "./table.ts";
import type { Cell, Numbering } from "./values.ts";

export interface Database {
  readonly numbering: Numbering;
  readonly budget: Budget;
  readonly functors: Functors;
  rowsOf(relation: Relation): Rows;
  /** Each outcome is the result, then the witnesses. */
  aggregate(literal: Aggregate, body: Query, outer: readonly Value[]): readonly Value[][] | Failure;
}

/** Valid only during the call that receives it. */
export interface Solution {
  readonly bindings: Bindings;
  readonly premises: ReadonlyMap<Atom, Row>;
  readonly doubt: Failure | undefined;
}

/** Returns true to end the search. */
export type Visitor = (solution: Solution) => boolean;

export interface SearchOptions {
  readonly given?: Iterable<readonly [Variable, Cell]>;
  /** Rows that an atom reads in place of its relation's. */
  readonly rowsFor?: ReadonlyMap<Atom, Rows>;
}

/** Goes on with the rest of the body, given the doubt that a literal adds. Returns true to end the search. */
type Next = (doubt?: Failure) => boolean;

class Search {
  readonly #database: Database;
  readonly #query: Query;
  readonly #visit: Visitor;
  readonly #rowsFor: SearchOptions["rowsFor"];
  readonly #bindings: Bindings;
  readonly #premises = new Map<Atom, Row>();

  constructor(database: Database, query: Query, visit: Visitor, options: SearchOptions) {
    this.#database = database;
    this.#query = query;
    this.#visit = visit;
    this.#rowsFor = options.rowsFor;
    this.#bindings = new Bindings(database.numbering, options.given ?? []);
  }

  /**
   * A step whose inputs a failure has left without a value is postponed, since another definer may still
   * give one. The steps that never get their inputs are unknown, and `doubt` already says why.
   */
  from(position: number, doubt: Failure | undefined, postponed: readonly Step[]): boolean {
    const planned = this.#query[position];
    if (planned && !this.#isReady(planned)) return this.from(position + 1, doubt, [...postponed, planned]);
    const step = planned ?? postponed.find((other) => this.#isReady(other));
    if (!step) return this.#visit({ bindings: this.#bindings, premises: this.#premises, doubt });
    const rest = planned ? postponed : postponed.filter((other) => other !== step);
    return this.#run(step, (added) => this.from(position + 1, doubt ?? added, rest));
  }

  #isReady({ needs }: Step): boolean {
    return needs.some((list) => list.every((need) => this.#bindings.get(need) !== undefined));
  }

  #values(patterns: readonly Pattern[]): Value[] {
    return patterns.map((pattern) => this.#bindings.get(pattern) as Value);
  }

  #offer(step: Step, patterns: readonly Pattern[], cells: readonly Cell[], next: () => boolean): boolean {
    this.#database.budget.spend(1);
    const mark = this.#bindings.mark();
    const ended =
      patterns.every((pattern, at) => this.#bindings.offer(pattern, cells[at], step.defines)) && next();
    this.#bindings.undo(mark);
    return ended;
  }

  #run(step: Step, next: Next): boolean {
    const { literal } = step;
    switch (literal.kind) {
      case "atom":
        return literal.negated ? this.#refute(literal, next) : this.#join(step, literal, next);
      case "compare": {
        const left = this.#bindings.get(literal.left);
        const right = this.#bindings.get(literal.right);
        if (left === undefined) return this.#offer(step, [literal.left], [right], next);
        if (right === undefined) return this.#offer(step, [literal.right], [left], next);
        return compare(literal.operator, left, right, this.#database.numbering) && next();
      }
      case "apply": {
        const results = call(literal.callee, this.#values(literal.args), this.#database.functors);
        if (results instanceof Failure) return next(results);
        for (const result of results) if (this.#offer(step, [literal.result], [result], next)) return true;
        return false;
      }
      case "construct":
        return this.#construct(step, literal, next);
      case "aggregate": {
        const outcomes = this.#database.aggregate(literal, step.inner ?? [], this.#values(literal.outer));
        if (outcomes instanceof Failure) return next(outcomes);
        const outputs = [literal.result, ...literal.witnesses.map(({ outside }) => outside)];
        return outcomes.some((outcome) => this.#offer(step, outputs, outcome, next));
      }
    }
  }

  #join(step: Step, atom: Atom, next: Next): boolean {
    const rows = this.#rowsFor?.get(atom) ?? this.#database.rowsOf(atom.relation);
    const binds = atom.args.some((arg) => arg.kind === "variable" && this.#bindings.get(arg) === undefined);
    for (const row of rows.matching(atom.args.map((arg) => this.#bindings.expected(arg)))) {
      this.#premises.set(atom, row);
      if (this.#offer(step, atom.args, row.cells, () => next(row.doubt))) return true;
      // A certain row that binds nothing cannot be bettered by another.
      if (!row.doubt && !binds) break;
    }
    return false;
  }

  #refute(atom: Atom, next: Next): boolean {
    let doubt: Failure | undefined;
    for (const row of this.#database.rowsOf(atom.relation).matching(this.#values(atom.args))) {
      this.#database.budget.spend(1);
      if (!row.doubt) return false;
      doubt ??= row.doubt;
    }
    return next(doubt);
  }

  #construct(step: Step, { value, branch, fields }: Construct, next: Next): boolean {
    const whole = this.#bindings.get(value);
    if (whole === undefined) {
      const parts = this.#values(fields);
      return this.#offer(step, [value], [branch === undefined ? parts : [branch, ...parts]], next);
    }
    if (!Array.isArray(whole)) return false;
    if (branch === undefined) return this.#offer(step, fields, whole, next);
    return whole[0] === branch && this.#offer(step, fields, whole.slice(1), next);
  }
}

/** Visits each way in which `query` is not false. Returns whether `visit` ended the search. */
export function search(
  database: Database,
  query: Query,
  visit: Visitor,
  options: SearchOptions = {},
): boolean {
  return new Search(database, query, visit, options).from(0, undefined, []);
}
