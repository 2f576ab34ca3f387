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
import { type Factored, inputsOf } from "../rewrite/choices.ts";
import type { Planning } from "./access.ts";
import { isLocalClause, sessionReadsIn } from "./local.ts";
import { orderGoals } from "./order.ts";
import type { ClausePlan, Procedure, ProcedureCall, StratumPlan, TableRule } from "./plan.ts";
import { Views } from "./views.ts";

/** Estimates that differ by less than this factor tell nothing. */
const AS_CHEAP = 2;

export function columnsOf({ columns }: Predicate): number[] {
  return columns.map((_, column) => column);
}

export class Planner {
  private readonly procedures = new Map<Predicate, Map<string, Procedure>>();
  private readonly views = new Views();
  private readonly strata = new Map<Stratum, StratumPlan>();
  private readonly strategies: Planning;
  private readonly factored: (predicate: Predicate) => readonly Factored[];

  constructor(strategies: Planning, factored: (predicate: Predicate) => readonly Factored[]) {
    this.strategies = strategies;
    this.factored = factored;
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
    const known = this.strata.get(stratum);
    if (known) return known;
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
    this.strata.set(stratum, { base, step });
    return { base, step };
  }

  private plan(call: ProcedureCall): Procedure {
    const planned = new Map<Clause, readonly ClausePlan[]>();
    for (const rule of this.factored(call.predicate)) {
      const plans = this.planAlternatives(rule, call);
      for (const [place, clause] of rule.multiplied.entries()) planned.set(clause, place === 0 ? plans : []);
    }
    const clauses = call.predicate.clauses.flatMap(
      (clause) => planned.get(clause) ?? this.planClause(clause, call),
    );
    const total = (measure: "cost" | "rows"): number =>
      clauses.reduce((sum, clause) => sum + clause[measure], 0);
    return { ...call, clauses, cost: total("cost"), rows: call.outputs.length > 0 ? total("rows") : 0.5 };
  }

  /** A rule calls its alternatives, unless multiplying them out lets it read the session in a better way. */
  private planAlternatives({ clauses, multiplied }: Factored, call: ProcedureCall): ClausePlan[] {
    const short = clauses.map((clause) => this.planClause(clause, call));
    if (short.every(isLocalClause)) return short;
    const long = multiplied.map((clause) => this.planClause(clause, call));
    const costOf = (plans: readonly ClausePlan[]): number => plans.reduce((sum, { cost }) => sum + cost, 0);
    const asked = new Set(sessionReadsIn(long));
    const readsAlike = sessionReadsIn(short).every((read) => asked.has(read));
    return readsAlike && costOf(short) <= AS_CHEAP * costOf(long) ? short : long;
  }

  private planClause(clause: Clause, call: ProcedureCall, filling?: Stratum, recent?: AtomGoal): ClausePlan {
    const { predicate, bound, outputs } = call;
    const { kind } = predicate.strategy;
    const takesUnknown = (column: number): boolean => kind === "change" || column < inputsOf(predicate);
    const parameters: Variable[] = [];
    const tests: Goal[] = [];
    for (const column of bound) {
      const term = clause.head[column] as Term;
      const declared = predicate.columns[column] as Column;
      const isOwn =
        isVariable(term) && (!term.uncertain || takesUnknown(column)) && !parameters.includes(term);
      const parameter = isOwn
        ? term
        : variableLike(declared, declared.uncertain && column < inputsOf(predicate));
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
