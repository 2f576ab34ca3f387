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

/**
 * A step with one outcome holds, is in doubt or is false. One with several has followed them all with `Next`
 * itself: it gives `false`, or `"end"` to end the search.
 */
type Outcome = boolean | Failure | "end";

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
  from(start: number, doubtSoFar: Failure | undefined, postponedSoFar: readonly Step[]): boolean {
    let doubt = doubtSoFar;
    let postponed = postponedSoFar;
    // Only a step with several outcomes recurses, as one large record is thousands of steps.
    for (let position = start; ; position++) {
      const planned = this.#query[position];
      if (planned && !this.#isReady(planned)) {
        postponed = [...postponed, planned];
        continue;
      }
      const step =
        planned ??
        postponed.find((other) => this.#isReady(other)) ??
        postponed.find((other) => this.#canList(other));
      if (!step) return this.#visit({ bindings: this.#bindings, premises: this.#premises, doubt });
      if (!planned) postponed = postponed.filter((other) => other !== step);
      const outcome = this.#run(step, (added) => this.from(position + 1, doubt ?? added, postponed));
      if (outcome === "end") return true;
      if (outcome === false) return false;
      if (outcome !== true) doubt ??= outcome;
    }
  }

  #isReady({ needs }: Step): boolean {
    return needs.some((list) => list.every((need) => this.#bindings.get(need) !== undefined));
  }

  /** A range with no values holds for none, not even for one that is unknown. */
  #canList({ literal }: Step): boolean {
    return literal.kind === "apply" && literal.args.every((arg) => this.#bindings.get(arg) !== undefined);
  }

  #values(patterns: readonly Pattern[]): Value[] {
    return patterns.map((pattern) => this.#bindings.get(pattern) as Value);
  }

  /** What it binds stays until the enclosing `#branch` ends. */
  #bind(step: Step, patterns: readonly Pattern[], cells: readonly Cell[]): boolean {
    this.#database.budget.spend(1);
    return patterns.every((pattern, at) => this.#bindings.offer(pattern, cells[at], step.defines));
  }

  #branch(step: Step, patterns: readonly Pattern[], cells: readonly Cell[], next: () => boolean): boolean {
    const mark = this.#bindings.mark();
    const ended = this.#bind(step, patterns, cells) && next();
    this.#bindings.undo(mark);
    return ended;
  }

  #run(step: Step, next: Next): Outcome {
    const { literal } = step;
    switch (literal.kind) {
      case "atom":
        return literal.negated ? this.#refute(literal) : this.#join(step, literal, next) && "end";
      case "compare": {
        const left = this.#bindings.get(literal.left);
        const right = this.#bindings.get(literal.right);
        if (left === undefined) return this.#bind(step, [literal.left], [right]);
        if (right === undefined) return this.#bind(step, [literal.right], [left]);
        return compare(literal.operator, left, right, this.#database.numbering);
      }
      case "apply": {
        const results = call(literal.callee, this.#values(literal.args), this.#database.functors);
        if (results instanceof Failure) return results;
        if (literal.callee.kind !== "range") return this.#bind(step, [literal.result], [...results]);
        for (const result of results) if (this.#branch(step, [literal.result], [result], next)) return "end";
        return false;
      }
      case "construct":
        return this.#construct(step, literal);
      case "aggregate": {
        const outcomes = this.#database.aggregate(literal, step.inner ?? [], this.#values(literal.outer));
        if (outcomes instanceof Failure) return outcomes;
        const outputs = [literal.result, ...literal.witnesses.map(({ outside }) => outside)];
        return outcomes.some((outcome) => this.#branch(step, outputs, outcome, next)) && "end";
      }
    }
  }

  #join(step: Step, atom: Atom, next: Next): boolean {
    const rows = this.#rowsFor?.get(atom) ?? this.#database.rowsOf(atom.relation);
    const binds = atom.args.some((arg) => arg.kind === "variable" && this.#bindings.get(arg) === undefined);
    for (const row of rows.matching(atom.args.map((arg) => this.#bindings.expected(arg)))) {
      this.#premises.set(atom, row);
      if (this.#branch(step, atom.args, row.cells, () => next(row.doubt))) return true;
      // A certain row that binds nothing cannot be bettered by another.
      if (!row.doubt && !binds) break;
    }
    return false;
  }

  #refute(atom: Atom): boolean | Failure {
    let doubt: Failure | undefined;
    for (const row of this.#database.rowsOf(atom.relation).matching(this.#values(atom.args))) {
      this.#database.budget.spend(1);
      if (!row.doubt) return false;
      doubt ??= row.doubt;
    }
    return doubt ?? true;
  }

  #construct(step: Step, { value, branch, fields }: Construct): boolean {
    const whole = this.#bindings.get(value);
    if (whole === undefined) {
      const parts = this.#values(fields);
      return this.#bind(step, [value], [branch === undefined ? parts : [branch, ...parts]]);
    }
    if (!Array.isArray(whole)) return false;
    if (branch === undefined) return this.#bind(step, fields, whole);
    return whole[0] === branch && this.#bind(step, fields, whole.slice(1));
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
