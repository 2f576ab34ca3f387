// Reading an atom: a look-up or a loop.

import {
  type AtomGoal,
  isUncertain,
  isVariable,
  Level,
  type Predicate,
  type Slot,
  suppliedName,
} from "../analysis/clause.ts";
import { givesOneRow } from "../plan/multiplicity.ts";
import type { Access, CallAccess, Key } from "../plan/plan.ts";
import type { Body, Context } from "./body.ts";
import { type Code, code } from "./code.ts";
import { compared, hasRows, not, truthy } from "./conditions.ts";
import { helper } from "./declarations.ts";
import { emitNoCall, emitSupplied } from "./supplied.ts";

export function emitRead(atom: AtomGoal, access: Exclude<Access, CallAccess>, body: Body): void {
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
  }
}

export function indexName(predicate: Predicate, columns: readonly number[], context: Context): Code {
  return context.module.constant(
    predicate,
    `index ${columns}`,
    `${context.module.titles.keyed(predicate, columns)}_index`,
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
  else if (isPlain(atom, keys)) body.require(atom.negated ? not(hasRows(rows)) : hasRows(rows));
  else
    emitTruth(
      atom,
      atom.predicate.fallible ? code`${helper("truthOf")}(${rows})` : code`${rows}.length > 0`,
      keys,
      body,
    );
}

/**
 * `slots` has one entry for each column of the rows. Returns the name of each column that has a slot, or a
 * hint in `extra`.
 */
export function emitRows(
  { predicate }: AtomGoal,
  rows: Code,
  slots: readonly Slot[],
  body: Body,
  manner?: "single" | "forward" | "backward",
  extra: readonly (string | undefined)[] = [],
): (Code | undefined)[] {
  const { kind } = predicate.strategy;
  // The newest message is the likeliest to be an ancestor, to follow another, and not to be superseded.
  const newestFirst =
    body.seeksWitness &&
    predicate.level === Level.check &&
    kind !== "table" &&
    suppliedName(predicate) !== "ActionMetadata";
  const row =
    manner === "single"
      ? body.present("row", code`${rows}[0]`)
      : manner === "backward" || (!manner && newestFirst)
        ? body.backwardLoop("row", rows)
        : body.loop("row", rows);
  const isMessage = (place: number): boolean => place === 0 && kind === "view";
  const hints = slots.map((slot, place) => {
    if (!slot) return extra[place];
    return isMessage(place) ? "message" : isVariable(slot) ? slot.name : "value";
  });
  const names = body.columns(row, [...hints, predicate.fallible ? "doubt" : undefined]);
  for (const [place, slot] of slots.entries()) {
    if (slot && isMessage(place)) body.unifyMessage(slot, names[place] as Code);
    else body.unify(slot, names[place] as Code);
  }
  const doubt = names.at(-1);
  if (doubt) body.doubtIf(doubt, true);
  return names;
}

/** Whether the atom is true or false, and never unknown. */
function isPlain({ predicate }: AtomGoal, keys: readonly Key[]): boolean {
  return !predicate.fallible && !keys.some(({ term }) => isUncertain(term));
}

/** For a function that answers with a `Truth` even where nothing can fail. */
export function emitWideTruth(atom: AtomGoal, holds: Code, keys: readonly Key[], body: Body): void {
  if (isPlain(atom, keys)) body.require(compared(holds, "=", atom.negated ? code`false` : code`true`));
  else emitTruth(atom, holds, keys, body);
}

export function emitTruth(atom: AtomGoal, holds: Code, keys: readonly Key[], body: Body): void {
  const { negated } = atom;
  const terms = keys.map(({ term }) => term);
  if (isPlain(atom, keys)) {
    body.require(negated ? not(truthy(holds)) : truthy(holds));
    return;
  }
  const truth = body.constant("holds", body.ifKnown(terms, holds));
  body.require(compared(truth, "!=", negated ? code`true` : code`false`));
  body.doubtIf(truth);
}
