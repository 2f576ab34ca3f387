// Chooses how to read one atom, given what is bound.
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
} from "../rewrite/clause.ts";
import { CATCH_UP, storedEstimate, suppliedEstimate } from "./estimates.ts";
import type { Access, Call, Estimate, Key, Procedure, Step } from "./plan.ts";

/** A join that is partly ordered. */
export interface Join {
  readonly bound: ReadonlySet<Variable>;
  readonly remaining: readonly Goal[];
  readonly result: readonly Term[];
  /** The stratum whose rule this is. */
  readonly filling: Stratum | undefined;
  procedureFor(call: Call): Procedure;
}

export interface Choice extends Estimate {
  readonly step: Step;
  /** The goals that the step settles. */
  readonly settles: readonly Goal[];
}

export function chooseRead(atom: AtomGoal, join: Join): Choice {
  const { predicate } = atom;
  const { strategy } = predicate;
  const isBound = (slot: Slot): boolean => slot !== undefined && (!isVariable(slot) || join.bound.has(slot));
  const given = atom.args.flatMap((slot, column) => (isBound(slot) ? [column] : []));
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
  const messageColumn = strategy.kind === "flow" ? strategy.column : strategy.kind === "view" ? 0 : undefined;

  if (name && name !== "PolicyMetadata" && name !== "ActionMetadata") {
    const args = neededArguments(atom, join, [atom]);
    const lastInput = name === "EdgeData" && !isBound(args[0]) && asksForLastInput(args[2], join.remaining);
    const free = args.map((slot) => slot !== undefined && !isBound(slot));
    const estimate =
      lastInput && isBound(args[1]) ? { cost: 2, rows: 1 } : suppliedEstimate(name, args.map(isBound), free);
    return finish({ kind: "supplied", lastInput }, args, estimate, [atom]);
  }
  if (messageColumn !== undefined && (strategy.kind === "flow" || given.includes(0))) {
    const messages = given.includes(messageColumn)
      ? { cost: CATCH_UP, rows: 0.9 }
      : suppliedEstimate("CurrentAncestor", [], [true]);
    return finish({ kind: "message" }, neededArguments(atom, join, [atom]), messages, [atom]);
  }

  const { keys, implied } = keysOf(atom, join, isBound, messageColumn);
  const settles = [atom, ...implied];
  const args = neededArguments(atom, join, settles).map((slot, column) =>
    given.includes(column) ? undefined : slot,
  );
  if (strategy.kind !== "demand") {
    const isFilling = strategy.kind === "table" && strategy.stratum === join.filling;
    return finish({ kind: "index", keys }, args, storedEstimate(predicate, keys.length, isFilling), settles);
  }
  const outputs = args.flatMap((slot, column) => (slot ? [column] : []));
  const procedure = callWith(predicate, keys, outputs, join);
  const sureKeys = keys.filter(({ term }) => !isUncertain(term));
  const fallback =
    !atom.negated && sureKeys.length < keys.length && callWith(predicate, sureKeys, outputs, join);
  return finish({ kind: "call", keys, procedure, ...(fallback && { fallback }) }, args, procedure, settles);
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

/** The bound columns, and those that must agree with a bound term. `implied` need no test afterwards. */
function keysOf(
  atom: AtomGoal,
  { remaining }: Join,
  isBound: (slot: Slot) => boolean,
  messageColumn: number | undefined,
): { keys: Key[]; implied: Goal[] } {
  const keys: Key[] = [];
  const implied: Goal[] = [];
  for (const [column, slot] of atom.args.entries()) {
    if (!slot || column === messageColumn) continue;
    if (isBound(slot)) {
      keys.push({ column, term: slot });
      continue;
    }
    const meets = remaining.filter((goal) => goal.kind === "meet" && goal.args.includes(slot, 1));
    const aliases: Slot[] = [slot, ...meets.map(({ args }) => args[0])];
    const hints = remaining.filter(
      (goal) =>
        goal.kind === "agree" && goal.args.some((side) => aliases.includes(side)) && goal.args.some(isBound),
    );
    const sure = hints.find((goal) => !isUncertain(goal.args.find(isBound)));
    const hint = sure ?? hints[0];
    if (hint) keys.push({ column, term: hint.args.find(isBound) as Term });
    if (sure?.args.includes(slot)) implied.push(sure);
  }
  return { keys, implied };
}

/** Whether the edge's data must have `proximal` 1. */
function asksForLastInput(data: Slot, goals: readonly Goal[]): boolean {
  return goals.some(({ kind, args: [value, proximal] }) => {
    return kind === "construct" && value === data && proximal?.kind === "constant" && proximal.value === 1;
  });
}
