// Chooses how to read one atom, given what is bound.
import { lastInputPattern } from "../analysis/ancestry.ts";
import {
  type AtomGoal,
  type Goal,
  isUncertain,
  isVariable,
  type Predicate,
  type Slot,
  type Stratum,
  suppliedName,
  type Term,
  type Variable,
  variablesIn,
  without,
} from "../analysis/clause.ts";
import { isChoice } from "../rewrite/choices.ts";
import { CATCH_UP, storedEstimate, suppliedEstimate } from "./estimates.ts";
import type { Access, Estimate, Fold, Key, Procedure, ProcedureCall, Step } from "./plan.ts";

/** A join that is partly ordered. */
export interface Join {
  readonly bound: ReadonlySet<Variable>;
  readonly remaining: readonly Goal[];
  readonly result: readonly Term[];
  /** The stratum whose rule this is. */
  readonly filling: Stratum | undefined;
  /** An aggregate ranges over its rows. */
  readonly isFolded: boolean;
  /** A result of which only the latest values are needed. */
  readonly latest: Term | undefined;
  readonly strategies: Planning;
  procedureFor(call: ProcedureCall): Procedure;
}

/** What the planner asks of the strategies. */
export interface Planning {
  /** A better way to read the atom than `chooseRead` knows. */
  read(atom: AtomGoal, join: Join): Choice | undefined;
  /** The same for an aggregate, given the plain way. */
  fold(fold: Fold, join: Join): Fold | undefined;
}

export interface Choice extends Estimate {
  readonly step: Step;
  /** The goals that the step settles. */
  readonly settles: readonly Goal[];
}

export function isBoundIn({ bound }: Join, slot: Slot): slot is Term {
  return slot !== undefined && (!isVariable(slot) || bound.has(slot));
}

export function givenColumns({ args }: AtomGoal, join: Join): number[] {
  return args.flatMap((slot, column) => (isBoundIn(join, slot) ? [column] : []));
}

export function chooseRead(atom: AtomGoal, join: Join): Choice {
  const { predicate } = atom;
  const { strategy } = predicate;
  const isBound = (slot: Slot): boolean => isBoundIn(join, slot);
  const given = givenColumns(atom, join);
  const finish = (
    access: Access,
    args: readonly Slot[],
    { cost, rows }: Estimate,
    settles: readonly Goal[],
  ): Choice => ({
    step: { kind: "read", atom: { ...atom, args }, access, given },
    cost,
    rows: args.some((slot) => slot && !isBound(slot)) ? rows : Math.min(rows, 0.5),
    settles,
  });
  const name = suppliedName(predicate);

  if (name && name !== "PolicyMetadata" && name !== "ActionMetadata") {
    const args = neededArguments(atom, join, [atom]);
    const lastInput = name === "EdgeData" && !isBound(args[0]) && !!lastInputPattern(args[2], join.remaining);
    const free = args.map((slot) => slot !== undefined && !isBound(slot));
    const estimate =
      lastInput && isBound(args[1]) ? { cost: 2, rows: 1 } : suppliedEstimate(name, args.map(isBound), free);
    return finish({ kind: "supplied", lastInput }, args, estimate, [atom]);
  }
  if (strategy.kind === "view" && given.includes(0))
    return finish({ kind: "message" }, neededArguments(atom, join, [atom]), { cost: CATCH_UP, rows: 0.9 }, [
      atom,
    ]);

  const id = strategy.kind === "view" && namedMessageOf(atom, join);
  if (id)
    return finish({ kind: "named", id }, neededArguments(atom, join, [atom]), { cost: CATCH_UP, rows: 0.9 }, [
      atom,
    ]);

  const { keys, args, settles } = lookUp(atom, join);
  if (strategy.kind !== "demand") {
    const isFilling = strategy.kind === "table" && strategy.stratum === join.filling;
    return finish({ kind: "index", keys }, args, storedEstimate(predicate, keys.length, isFilling), settles);
  }
  const outputs = args.flatMap((slot, column) => (slot ? [column] : []));
  const repeatsKeys = outputs.every((column) => {
    const key = keys.find((each) => each.column === column);
    return key && isOutranked(args[column], key.term, without(join.remaining, [atom]), join.result);
  });
  const procedure = callWith(predicate, keys, repeatsKeys ? [] : outputs, join);
  const sureKeys = keys.filter(({ term }) => !isUncertain(term) || isChoice(predicate));
  const fallback =
    !atom.negated && sureKeys.length < keys.length && callWith(predicate, sureKeys, outputs, join);
  return finish({ kind: "call", keys, procedure, ...(fallback && { fallback }) }, args, procedure, settles);
}

/** Whether the value matters only where `rival`, which the rule has already, is unknown. */
function isOutranked(value: Slot, rival: Term, goals: readonly Goal[], result: readonly Slot[]): boolean {
  const uses = goals.filter(({ args }) => args.includes(value));
  const meets = uses.filter(({ kind, args }) => kind === "meet" && args.includes(rival, 1));
  const comparesRivals = ({ kind, args }: Goal): boolean =>
    kind === "agree" && meets.some((meet) => args.every((side) => meet.args.includes(side, 1)));
  return (
    isUncertain(rival) &&
    meets.length > 0 &&
    !result.includes(value) &&
    without(uses, meets).every(comparesRivals)
  );
}

/** A bound term that the view's message must agree with. */
export function namedMessageOf({ args: [id] }: AtomGoal, join: Join): Term | undefined {
  const tests = join.remaining.filter(({ kind, args }) => kind === "agree" && args.includes(id));
  return tests.flatMap(({ args }) => args).find((slot) => isBoundIn(join, slot));
}

function callWith(
  predicate: Predicate,
  keys: readonly Key[],
  outputs: readonly number[],
  join: Join,
): Procedure {
  const bound = keys.map(({ column }) => column);
  return join.procedureFor({ predicate, bound, outputs, form: outputs.length > 0 ? "rows" : "truth" });
}

/** The atom's arguments, less the variables that nothing after it reads. */
export function neededArguments(atom: AtomGoal, join: Join, settled: readonly Goal[]): Slot[] {
  const later = new Set([
    ...join.result,
    ...variablesIn(join.remaining.filter((goal) => !settled.includes(goal))),
  ]);
  const isNeeded = (variable: Variable): boolean =>
    join.bound.has(variable) ||
    later.has(variable) ||
    atom.args.indexOf(variable) !== atom.args.lastIndexOf(variable);
  return atom.args.map((slot) => (isVariable(slot) && !isNeeded(slot) ? undefined : slot));
}

/**
 * How to find the atom's rows by key: the bound columns, and those that must agree with a bound term. `args`
 * are those that the rows must still bind, and `settles` the goals that need no test afterwards.
 */
export function lookUp(atom: AtomGoal, join: Join): { keys: Key[]; args: Slot[]; settles: Goal[] } {
  const { remaining } = join;
  const isBound = (slot: Slot): boolean => isBoundIn(join, slot);
  const { kind } = atom.predicate.strategy;
  const messageColumn = kind === "view" || kind === "flow" ? 0 : undefined;
  const keys: Key[] = [];
  const settles: Goal[] = [atom];
  for (const [column, slot] of atom.args.entries()) {
    if (!slot || column === messageColumn) continue;
    if (isBound(slot)) {
      keys.push({ column, term: slot });
      continue;
    }
    if (isChoice(atom.predicate)) continue;
    const meets = remaining.filter((goal) => goal.kind === "meet" && goal.args.includes(slot, 1));
    const aliases: Slot[] = [slot, ...meets.map(({ args }) => args[0])];
    const hints = remaining.filter(
      (goal) =>
        goal.kind === "agree" && goal.args.some((side) => aliases.includes(side)) && goal.args.some(isBound),
    );
    const sure = hints.find((goal) => !isUncertain(goal.args.find(isBound)));
    const hint = sure ?? hints[0];
    if (hint) keys.push({ column, term: hint.args.find(isBound) as Term });
    if (sure?.args.includes(slot)) settles.push(sure);
  }
  const args = neededArguments(atom, join, settles).map((slot) => (isBound(slot) ? undefined : slot));
  return { keys, args, settles };
}
