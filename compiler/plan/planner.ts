// Plans each way of calling a predicate, once.
import {
  type AtomGoal,
  atomOf,
  type Clause,
  type Column,
  type Goal,
  isPositive,
  isVariable,
  type Predicate,
  predicateOf,
  type Stratum,
  type Term,
  type Variable,
  variableLike,
} from "../rewrite/clause.ts";
import { orderGoals } from "./order.ts";
import type { Call, ClausePlan, FlowPlan, Procedure, StratumPlan, TableRule } from "./plan.ts";
import { Views } from "./views.ts";

export function columnsOf({ columns }: Predicate): number[] {
  return columns.map((_, column) => column);
}

export class Planner {
  private readonly procedures = new Map<Predicate, Map<string, Procedure>>();
  private readonly views = new Views();

  readonly procedureFor = (call: Call): Procedure => {
    const known = this.procedures.get(call.predicate) ?? new Map<string, Procedure>();
    this.procedures.set(call.predicate, known);
    const key = `${call.bound}/${call.outputs}/${call.form}`;
    const procedure = known.get(key) ?? this.plan(call);
    known.set(key, procedure);
    return procedure;
  };

  /** All of a predicate's rows, whatever its strategy. */
  listing(predicate: Predicate, sources: Clause["sources"]): Procedure {
    const head = predicate.columns.map((column) => variableLike(column, column.uncertain));
    const reader: Predicate = {
      ...predicateOf(`${predicate.name}_query`, predicate.columns),
      clauses: [{ head, goals: [atomOf(predicate, head)], sources }],
      strategy: { kind: "demand" },
      fallible: predicate.fallible,
    };
    return this.procedureFor({ predicate: reader, bound: [], outputs: columnsOf(predicate), form: "rows" });
  }

  view(predicate: Predicate, form: Call["form"]): Procedure {
    return this.procedureFor({
      predicate,
      bound: [0],
      outputs: form === "rows" ? columnsOf(predicate) : [],
      form,
    });
  }

  flow({ strategy, columns }: Predicate): FlowPlan {
    if (strategy.kind !== "flow") throw new Error("not a flow");
    const { column, starts, passes, changes } = strategy;
    const rowsOf = (predicate: Predicate, bound: readonly number[]): Procedure => {
      const outputs = columnsOf(predicate).filter((other) => !bound.includes(other));
      return this.procedureFor({ predicate, bound, outputs, form: "rows" });
    };
    return {
      starts: rowsOf(starts, [column]),
      passes: passes && this.procedureFor({ predicate: passes, bound: [0], outputs: [], form: "truth" }),
      changes: changes && rowsOf(changes, columnsOf(changes).slice(0, columns.length)),
    };
  }

  stratum(stratum: Stratum): StratumPlan {
    const base: TableRule[] = [];
    const step: TableRule[] = [];
    for (const predicate of stratum.predicates) {
      const call: Call = { predicate, bound: [], outputs: columnsOf(predicate), form: "rows" };
      for (const clause of predicate.clauses) {
        const inner = clause.goals
          .filter(isPositive)
          .filter((goal) => stratum.predicates.includes(goal.predicate));
        if (inner.length === 0) base.push({ predicate, plan: this.planClause(clause, call, stratum) });
        for (const atom of inner)
          step.push({ predicate, plan: this.planClause(clause, call, stratum, atom) });
      }
    }
    return { base, step };
  }

  private plan(call: Call): Procedure {
    const clauses = call.predicate.clauses.map((clause) => this.planClause(clause, call));
    const total = (measure: "cost" | "rows"): number =>
      clauses.reduce((sum, clause) => sum + clause[measure], 0);
    return { ...call, clauses, cost: total("cost"), rows: call.outputs.length > 0 ? total("rows") : 0.5 };
  }

  private planClause(clause: Clause, call: Call, filling?: Stratum, recent?: AtomGoal): ClausePlan {
    const { predicate, bound, outputs } = call;
    const parameters: Variable[] = [];
    const tests: Goal[] = [];
    for (const column of bound) {
      const term = clause.head[column] as Term;
      const isOwn = isVariable(term) && !term.uncertain && !parameters.includes(term);
      const parameter = isOwn ? term : variableLike(predicate.columns[column] as Column);
      parameters.push(parameter);
      if (!isOwn) tests.push({ kind: "agree", args: [parameter, term] });
    }
    const goals =
      predicate.strategy.kind === "view" ? clause.goals : this.views.extract(clause, predicate.name);
    const result = outputs.map((column) => clause.head[column] as Term);
    const join = {
      bound: new Set(parameters),
      remaining: [...tests, ...goals],
      result,
      filling,
      procedureFor: this.procedureFor,
    };
    return { clause, parameters, result, ...orderGoals(join, recent) };
  }
}
