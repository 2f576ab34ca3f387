// Reading an atom: a look-up, a call or a loop.
import { givesOneRow } from "../plan/multiplicity.ts";
import type { Key, Read } from "../plan/plan.ts";
import { type AtomGoal, isUncertain, Level, type Slot, suppliedName } from "../rewrite/clause.ts";
import type { Body } from "./body.ts";
import { type Code, code } from "./code.ts";
import { helper } from "./declarations.ts";
import { procedureName } from "./procedures.ts";
import { ancestorTestName, indexName, storeName } from "./stores.ts";
import { emitSupplied } from "./supplied.ts";

export function emitRead({ atom, access }: Read, body: Body): void {
  const { context } = body;
  const { predicate, args } = atom;
  const { strategy } = predicate;
  const values = (keys: readonly Key[]): Code[] => keys.map(({ term }) => body.value(term));
  switch (access.kind) {
    case "supplied": {
      const name = suppliedName(predicate);
      if (name) emitSupplied(name, args, access.lastInput, body);
      break;
    }
    case "ancestors":
      emitTruth(atom, code`${ancestorTestName(predicate, context)}()`, [], body);
      break;
    case "recent":
      emitRows(atom, code`${storeName(predicate, context)}.recent`, args, body);
      break;
    case "message": {
      const column = strategy.kind === "flow" ? strategy.column : 0;
      const id = args[column];
      const message = body.isBound(id) ? body.message(id) : body.loop("message", code`db.messages`);
      if (!body.isBound(id)) body.unifyMessage(id, message);
      const slots = strategy.kind === "flow" ? args.toSpliced(column, 1) : args.with(0, undefined);
      emitStored(atom, code`${storeName(predicate, context)}.at(${message})`, slots, [], body);
      break;
    }
    case "index": {
      const { keys } = access;
      const columns = keys.map(({ column }) => column);
      const rows =
        keys.length > 0
          ? code`${indexName(predicate, columns, context)}.find(${values(keys)})`
          : code`${storeName(predicate, context)}.all()`;
      emitStored(atom, rows, args, keys, body);
      const rule = context.plan.views.get(predicate);
      if (rule && args[0] && givesOneRow(rule)) body.lastLoopDiffersIn([args[0]]);
      break;
    }
    case "call": {
      const { keys, procedure, fallback } = access;
      let call = code`${procedureName(procedure, context)}(${values(keys)})`;
      if (fallback) {
        const sure = values(keys.filter(({ term }) => !isUncertain(term)));
        call = code`${body.anyUnknown(keys.map(({ term }) => term))} ? ${procedureName(fallback, context)}(${sure}) : ${call}`;
      }
      if (procedure.form === "truth") emitTruth(atom, call, keys, body);
      else {
        const outputs = args.filter(Boolean);
        const isSingle = !fallback && givesOneRow(procedure);
        emitRows(atom, call, outputs, body, isSingle);
        if (!isSingle) body.lastLoopDiffersIn(outputs);
      }
    }
  }
}

function emitStored(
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
function emitRows(
  { predicate }: AtomGoal,
  rows: Code,
  slots: readonly Slot[],
  body: Body,
  isSingle = false,
): void {
  // The newest message is the likeliest to be an ancestor, to follow another, and not to be superseded.
  const newestFirst =
    body.seeksWitness && predicate.level === Level.check && predicate.strategy.kind !== "table";
  const row = isSingle
    ? body.present("row", code`${rows}[0]`)
    : newestFirst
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

function emitTruth(atom: AtomGoal, holds: Code, keys: readonly Key[], body: Body): void {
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
