// Plans each way of calling a predicate, once.
import {
  type AtomGoal,
  type Clause,
  type Column,
  type Goal,
  isPositive,
  isVariable,
  type Predicate,
  type Stratum,
  type Term,
  type Variable,
  variableLike,
} from "../analysis/clause.ts";
import type { Planning } from "./access.ts";
import { orderGoals } from "./order.ts";
import type { ClausePlan, Procedure, ProcedureCall, StratumPlan, TableRule } from "./plan.ts";
import { Views } from "./views.ts";

export function columnsOf({ columns }: Predicate): number[] {
  return columns.map((_, column) => column);
}

export class Planner {
  private readonly procedures = new Map<Predicate, Map<string, Procedure>>();
  private readonly views = new Views();
  private readonly strategies: Planning;

  constructor(strategies: Planning) {
    this.strategies = strategies;
  }

  readonly procedureFor = (call: ProcedureCall): Procedure => {
    const known = this.procedures.get(call.predicate) ?? new Map<string, Procedure>();
    this.procedures.set(call.predicate, known);
    const key = `${call.bound}/${call.outputs}/${call.form}`;
    const procedure = known.get(key) ?? this.plan(call);
    known.set(key, procedure);
    return procedure;
  };

  view(predicate: Predicate, form: ProcedureCall["form"]): Procedure {
    return this.procedureFor({
      predicate,
      bound: [0],
      outputs: form === "rows" ? columnsOf(predicate) : [],
      form,
    });
  }

  stratum(stratum: Stratum): StratumPlan {
    const base: TableRule[] = [];
    const step: TableRule[] = [];
    for (const predicate of stratum.predicates) {
      const call: ProcedureCall = { predicate, bound: [], outputs: columnsOf(predicate), form: "rows" };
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

  private plan(call: ProcedureCall): Procedure {
    const clauses = call.predicate.clauses.map((clause) => this.planClause(clause, call));
    const total = (measure: "cost" | "rows"): number =>
      clauses.reduce((sum, clause) => sum + clause[measure], 0);
    return { ...call, clauses, cost: total("cost"), rows: call.outputs.length > 0 ? total("rows") : 0.5 };
  }

  private planClause(clause: Clause, call: ProcedureCall, filling?: Stratum, recent?: AtomGoal): ClausePlan {
    const { predicate, bound, outputs } = call;
    const { kind } = predicate.strategy;
    const parameters: Variable[] = [];
    const tests: Goal[] = [];
    for (const column of bound) {
      const term = clause.head[column] as Term;
      const isOwn = isVariable(term) && (!term.uncertain || kind === "change") && !parameters.includes(term);
      const parameter = isOwn ? term : variableLike(predicate.columns[column] as Column);
      parameters.push(parameter);
      if (!isOwn) tests.push({ kind: "agree", args: [parameter, term] });
    }
    // What runs once a message gains nothing from a view of that message.
    const own = kind === "view" || kind === "move" ? clause.head[0] : undefined;
    const goals = kind === "change" ? clause.goals : this.views.extract(clause, predicate.name, own);
    const result = outputs.map((column) => clause.head[column] as Term);
    const join = {
      bound: new Set(parameters),
      remaining: [...tests, ...goals],
      result,
      filling,
      isFolded: predicate.isFolded === true,
      latest: predicate.latestIn === undefined ? undefined : clause.head[predicate.latestIn],
      strategies: this.strategies,
      procedureFor: this.procedureFor,
    };
    return { clause, parameters, result, ...orderGoals(join, recent) };
  }
}
