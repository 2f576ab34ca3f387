// Reading an atom: a look-up, a call or a loop.

import {
  type AtomGoal,
  isUncertain,
  Level,
  type Predicate,
  type Slot,
  suppliedName,
} from "../analysis/clause.ts";
import { givesOneRow } from "../plan/multiplicity.ts";
import type { Key, Read } from "../plan/plan.ts";
import type { Body, Context } from "./body.ts";
import { type Code, code } from "./code.ts";
import { helper } from "./declarations.ts";
import { keyedName } from "./names.ts";
import { emitNoCall, emitSupplied } from "./supplied.ts";

export function emitRead({ atom, access }: Read, body: Body): void {
  const { context } = body;
  const { predicate, args } = atom;
  const values = (keys: readonly Key[]): Code[] => keys.map(({ term }) => body.value(term));
  switch (access.kind) {
    case "strategy":
      access.write(body);
      break;
    case "supplied": {
      const name = suppliedName(predicate);
      if (name && atom.negated) emitNoCall(name, args, body);
      else if (name) emitSupplied(name, args, access.lastInput, body);
      break;
    }
    case "ancestors":
      emitTruth(atom, code`${context.ancestorTestName(predicate, access.orCurrent)}()`, [], body);
      break;
    case "recent":
      emitRows(atom, code`${context.storeName(predicate)}.recent`, args, body);
      break;
    case "message":
      emitStored(
        atom,
        code`${context.storeName(predicate)}.at(${body.message(args[0])})`,
        args.with(0, undefined),
        [],
        body,
      );
      break;
    case "named":
      emitRows(atom, code`${context.storeName(predicate)}.named(${body.value(access.id)})`, args, body);
      break;
    case "index": {
      const { keys, firstFrom } = access;
      const columns = keys.map(({ column }) => column);
      const rows =
        keys.length > 0
          ? code`${indexName(predicate, columns, context)}.find(${values(keys)})`
          : code`${context.storeName(predicate)}.all()`;
      if (firstFrom) {
        emitRows(atom, rows, args, body, firstFrom === "newest" ? "backward" : "forward");
        body.endsAtRow = body.loops.at(-1);
      } else emitStored(atom, rows, args, keys, body);
      const rule = context.plan.views.get(predicate);
      if (rule && args[0] && givesOneRow(rule)) body.lastLoopDiffersIn([args[0]]);
      break;
    }
    case "call": {
      const { keys, procedure, fallback } = access;
      let call = code`${context.procedureName(procedure)}(${values(keys)})`;
      const listsRows = args.some(Boolean);
      if (listsRows && procedure.form === "truth")
        call = code`${helper("rowsIf")}(${call}, [${values(keys.filter(({ column }) => args[column]))}])`;
      if (fallback) {
        const sure = values(keys.filter(({ term }) => !isUncertain(term)));
        call = code`${body.anyUnknown(keys.map(({ term }) => term))} ? ${context.procedureName(fallback)}(${sure}) : ${call}`;
      }
      if (!listsRows) emitTruth(atom, call, keys, body);
      else {
        const outputs = args.filter(Boolean);
        const isSingle = !fallback && givesOneRow(procedure);
        emitRows(atom, call, outputs, body, isSingle ? "single" : undefined);
        if (!isSingle) body.lastLoopDiffersIn(outputs);
      }
    }
  }
}

export function indexName(predicate: Predicate, columns: readonly number[], context: Context): Code {
  return context.module.constant(
    predicate,
    `index ${columns}`,
    `${keyedName(predicate, columns)}_index`,
    () => ({
      kind: "constant",
      scope: predicate.strategy.kind === "facts" ? "module" : "session",
      value: code`${context.storeName(predicate)}.by(${columns})`,
    }),
  );
}

export function emitStored(
  atom: AtomGoal,
  rows: Code,
  slots: readonly Slot[],
  keys: readonly Key[],
  body: Body,
): void {
  if (slots.some(Boolean)) emitRows(atom, rows, slots, body);
  else if (isPlain(atom, keys))
    body.skipIf(atom.negated ? code`${rows}.length > 0` : code`${rows}.length === 0`);
  else
    emitTruth(
      atom,
      atom.predicate.fallible ? code`${helper("truthOf")}(${rows})` : code`${rows}.length > 0`,
      keys,
      body,
    );
}

/** `slots` has one entry for each column of the rows. */
export function emitRows(
  { predicate }: AtomGoal,
  rows: Code,
  slots: readonly Slot[],
  body: Body,
  manner?: "single" | "forward" | "backward",
): void {
  // The newest message is the likeliest to be an ancestor, to follow another, and not to be superseded.
  const newestFirst =
    body.seeksWitness && predicate.level === Level.check && predicate.strategy.kind !== "table";
  const row =
    manner === "single"
      ? body.present("row", code`${rows}[0]`)
      : manner === "backward" || (!manner && newestFirst)
        ? body.backwardLoop("row", rows)
        : body.loop("row", rows);
  for (const [place, slot] of slots.entries()) {
    if (slot && place === 0 && predicate.strategy.kind === "view") body.unifyMessage(slot, code`${row}[0]`);
    else body.unify(slot, code`${row}[${place}]`);
  }
  if (predicate.fallible) body.doubts.push(code`${row}[${slots.length}]`);
}

/** Whether the atom is true or false, and never unknown. */
function isPlain({ predicate }: AtomGoal, keys: readonly Key[]): boolean {
  return !predicate.fallible && !keys.some(({ term }) => isUncertain(term));
}

export function emitTruth(atom: AtomGoal, holds: Code, keys: readonly Key[], body: Body): void {
  const { negated } = atom;
  const terms = keys.map(({ term }) => term);
  if (isPlain(atom, keys)) {
    body.skipIf(negated ? holds : code`!${holds}`);
    return;
  }
  const truth = body.constant("holds", body.ifKnown(terms, holds));
  body.skipIf(negated ? code`${truth} === true` : code`${truth} === false`);
  body.doubts.push(truth);
}
