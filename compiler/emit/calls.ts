// Reading an atom by calling its predicate's function.
import { type AtomGoal, type Column, isUncertain, isVariable } from "../analysis/clause.ts";
import { isLocal } from "../plan/local.ts";
import { givesOneRow } from "../plan/multiplicity.ts";
import type { CallAccess, Key, Procedure } from "../plan/plan.ts";
import { calleesOf } from "../plan/sharing.ts";
import { isChoice } from "../rewrite/choices.ts";
import { agreeing, type Body, same } from "./body.ts";
import { type Code, code } from "./code.ts";
import { allOf } from "./conditions.ts";
import { helper } from "./declarations.ts";
import { emitRows, emitStored, emitTruth, emitWideTruth } from "./reads.ts";

/** A key that the callee does not take, since it serves other callers too. */
interface Filter extends Key {
  /** Where its column stands in the callee's rows. */
  readonly place: number;
  readonly name: string;
  readonly mayBeUnknown: boolean;
}

export function emitCall(atom: AtomGoal, access: CallAccess, body: Body): void {
  const { predicate, args, negated } = atom;
  const [procedure, fallback] = calleesOf(access, body.context.plan.servers);
  // A choice deals with unknown inputs itself.
  const keys = isChoice(predicate) ? [] : access.keys;
  const listed = fallback ?? procedure;
  let call = callOf(procedure, access.keys, body);
  if (fallback) {
    if (procedure.form !== fallback.form) {
      const repeated = keys.filter(({ column }) => args[column]).map(({ term }) => body.value(term));
      call = code`${helper("rowsIf")}(${call}, [${repeated}])`;
    }
    call = code`${body.anyUnknown(keys.map(({ term }) => term))} ? ${callOf(fallback, keys, body)} : ${call}`;
  }
  if (listed.form === "truth") {
    emitTruth(atom, call, keys, body);
    return;
  }

  const filters = filtersOf(procedure, keys);
  const isSingle = !fallback && givesOneRow(procedure);
  if (!isSingle && !fallback) call = narrowed(call, atom, procedure, filters, body);
  const bindsNothing = !args.some(Boolean) && !keys.some(({ term }) => isUncertain(term));
  if (negated || (bindsNothing && !isSingle)) {
    if (filters.length > 0) emitWideTruth(atom, someRowOf(call, filters, body), keys, body);
    else emitStored(atom, call, [], keys, body);
    return;
  }
  const slots = listed.outputs.map((column) => args[column]);
  const hints = slots.map((_, place) => filters.find((filter) => filter.place === place)?.name);
  const manner = isSingle ? "single" : isLocal(listed) ? "forward" : undefined;
  const names = emitRows(atom, call, slots, body, manner, hints);
  for (const { place, term, mayBeUnknown } of filters) {
    const name = names[place] as Code;
    if (mayBeUnknown) body.agree(name, body.value(term));
    else body.require(same(term, name, body.value(term)));
  }
  if (!isSingle && slots.every(Boolean)) body.lastLoopDiffersIn(slots);
}

function callOf(callee: Procedure, keys: readonly Key[], body: Body): Code {
  const passed = keys.filter(({ column }) => callee.bound.includes(column));
  return code`${body.context.procedureName(callee)}(${passed.map(({ term }) => body.value(term))})`;
}

/** Keeps a loop inside a loop from going through all of a shared function's rows at each turn. */
function narrowed(
  rows: Code,
  { args }: AtomGoal,
  callee: Procedure,
  filters: readonly Filter[],
  body: Body,
): Code {
  const repeats = body.loops.length > 0 || body.arity > callee.bound.length;
  if (!isLocal(callee) || !(repeats || filters.some(({ term }) => isVariable(term)))) return rows;
  const values = callee.outputs.map((column) => {
    const filter = filters.find((each) => each.column === column);
    return filter ? body.value(filter.term) : body.branches.get(args[column]);
  });
  const given = values.slice(0, values.findLastIndex(Boolean) + 1).map((value) => value ?? code`undefined`);
  return given.length > 0 ? code`${helper("narrowed")}(${rows}, [${given}])` : rows;
}

function filtersOf({ predicate, bound, outputs }: Procedure, keys: readonly Key[]): Filter[] {
  return keys
    .filter(({ column }) => !bound.includes(column))
    .map(({ column, term }) => {
      const { name, uncertain } = predicate.columns[column] as Column;
      const mayBeUnknown = uncertain || isUncertain(term);
      return { column, term, name, mayBeUnknown, place: outputs.indexOf(column) };
    });
}

function someRowOf(rows: Code, filters: readonly Filter[], body: Body): Code {
  const names = body.names.forBlock();
  const cells: Code[] = [];
  const fits = filters.map(({ place, name, term, mayBeUnknown }) => {
    const cell = names.issue(name);
    cells[place] = cell;
    return mayBeUnknown ? agreeing(cell, body.value(term)) : same(term, cell, body.value(term));
  });
  const pattern = Array.from(cells, (cell) => cell ?? code``);
  return code`${helper("someRow")}(db, ${rows}, ([${pattern}]) => ${allOf(fits).holds})`;
}
