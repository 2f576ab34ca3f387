// Persistent sets of whole numbers. An operation that changes nothing returns its operand, and one that
// changes little shares the rest, so each costs what it changes.
import type { Meter } from "./meter.ts";

/** A number holds the members below 30 as its bits. */
export type Bits = number | Branch;

/**
 * Up to eight parts, each of `spanOf(level - 1)` numbers. A part may skip levels when its members are small.
 * One array, since a session keeps several of these for each change to a set.
 * INVARIANT: there are at least two slots for parts, and the last is not empty.
 */
type Branch = [level: number, isCounted: boolean, covered: Bits, notes: Note | undefined, ...parts: Bits[]];

/** What one `Summary` made of a branch. */
interface Note {
  readonly owner: unknown;
  readonly value: unknown;
  readonly next: Note | undefined;
}

const LEVEL = 0;
const IS_COUNTED = 1;
/** A known subset, which spares a set that is merged again and again a second look. */
const COVERED = 2;
const NOTES = 3;
const FIRST = 4;

export const LEAF_SPAN = 30;
const SECTION_LEVEL = 8;
const spans = Array.from({ length: 17 }, (_, level) => LEAF_SPAN * 8 ** level);

/** One set can hold many: the section numbered `n` starts at `n * SECTION_SPAN`. */
export const SECTION_SPAN = spanOf(SECTION_LEVEL);

function spanOf(level: number): number {
  return spans[level] as number;
}

function levelOf(set: Bits): number {
  return typeof set === "number" ? 0 : set[LEVEL];
}

/** The part in a slot of the set, seen as a branch of `level`, which is at least its own. */
function partOf(set: Bits, level: number, slot: number): Bits {
  if (typeof set === "number" || set[LEVEL] < level) return slot === FIRST ? set : 0;
  return slot < set.length ? (set[slot] as Bits) : 0;
}

function lengthOf(set: Bits, level: number): number {
  return typeof set === "number" || set[LEVEL] < level ? FIRST + 1 : set.length;
}

/** Allocated at its final length, since an array that grows keeps spare room. */
function copyOf(set: Bits, level: number, length: number): Branch {
  const copy = new Array(length) as Branch;
  copy[LEVEL] = level;
  copy[IS_COUNTED] = false;
  copy[COVERED] = 0;
  copy[NOTES] = undefined;
  for (let slot = FIRST; slot < length; slot++) copy[slot] = partOf(set, level, slot);
  return copy;
}

/** A new branch that has lost members, without its empty end. */
function trimmed(branch: Branch): Bits {
  while (branch.length > FIRST + 1 && branch.at(-1) === 0) branch.pop();
  return branch.length > FIRST + 1 ? branch : (branch[FIRST] as Bits);
}

/** The part of the set that has `level` and holds `member`, or would. */
function partAround(set: Bits, member: number, level: number): Bits {
  let part = set;
  let rest = member;
  while (typeof part !== "number" && part[LEVEL] > level) {
    const span = spanOf(part[LEVEL] - 1);
    const place = Math.floor(rest / span);
    rest -= place * span;
    part = partOf(part, part[LEVEL], FIRST + place);
  }
  return rest < spanOf(level) ? part : 0;
}

export function has(set: Bits, member: number): boolean {
  return ((partAround(set, member, 0) as number) & (1 << (member % LEAF_SPAN))) !== 0;
}

/** The members in one section, counted from its start. */
export function sectionOf(set: Bits, section: number): Bits {
  return partAround(set, section * SECTION_SPAN, SECTION_LEVEL);
}

export function including(set: Bits, member: number): Bits {
  let level = levelOf(set);
  while (member >= spanOf(level)) level++;
  if (level === 0) return (set as number) | (1 << member);
  const span = spanOf(level - 1);
  const place = Math.floor(member / span);
  const before = partOf(set, level, FIRST + place);
  const after = including(before, member - place * span);
  if (after === before) return set;
  const copy = copyOf(set, level, Math.max(lengthOf(set, level), FIRST + place + 1));
  copy[FIRST + place] = after;
  if (typeof set !== "number") copy[COVERED] = set[COVERED];
  return copy;
}

export function union(a: Bits, b: Bits, meter: Meter): Bits {
  if (a === b || b === 0) return a;
  if (a === 0) return b;
  if (typeof a === "number" && typeof b === "number") return a | b;
  if (typeof a !== "number" && a[COVERED] === b) return a;
  if (typeof b !== "number" && b[COVERED] === a) return b;
  meter.spend(1);
  const level = Math.max(levelOf(a), levelOf(b));
  const length = Math.max(lengthOf(a, level), lengthOf(b, level));
  let copy: Branch | undefined;
  let isB = true;
  for (let slot = FIRST; slot < length; slot++) {
    const ours = partOf(a, level, slot);
    const theirs = partOf(b, level, slot);
    const merged = union(ours, theirs, meter);
    isB &&= merged === theirs;
    if (merged === ours) continue;
    copy ??= copyOf(a, level, length);
    copy[slot] = merged;
  }
  const result = (copy === undefined ? a : isB ? b : copy) as Branch;
  result[COVERED] = result === b ? a : b;
  return result;
}

export function difference(a: Bits, b: Bits, meter: Meter): Bits {
  if (a === b || a === 0) return 0;
  if (b === 0) return a;
  if (typeof a === "number") return a & ~(partAround(b, 0, 0) as number);
  if (typeof b !== "number" && b[COVERED] === a) return 0;
  meter.spend(1);
  const level = a[LEVEL];
  const removed = partAround(b, 0, level);
  return changed(a, (part, slot) => difference(part, partOf(removed, level, slot), meter));
}

/** The members from `from` up to, and without, `to`. */
export function between(set: Bits, from: number, to: number): Bits {
  const whole = spanOf(levelOf(set));
  if (from <= 0 && to >= whole) return set;
  if (from >= whole || to <= 0 || from >= to) return 0;
  if (typeof set === "number") return set & (2 ** Math.min(to, LEAF_SPAN) - 2 ** Math.max(from, 0));
  const span = spanOf(set[LEVEL] - 1);
  return changed(set, (part, slot) =>
    between(part, from - (slot - FIRST) * span, to - (slot - FIRST) * span),
  );
}

function changed(branch: Branch, shrink: (part: Bits, slot: number) => Bits): Bits {
  let copy: Branch | undefined;
  for (let slot = FIRST; slot < branch.length; slot++) {
    const part = shrink(branch[slot] as Bits, slot);
    if (part === branch[slot]) continue;
    copy ??= copyOf(branch, branch[LEVEL], branch.length);
    copy[slot] = part;
  }
  return copy ? trimmed(copy) : branch;
}

/** Of a set that is not empty. */
export function highest(set: Bits): number {
  if (typeof set === "number") return 31 - Math.clz32(set);
  return (set.length - 1 - FIRST) * spanOf(set[LEVEL] - 1) + highest(set.at(-1) as Bits);
}

/** In ascending order, each raised by `start`. */
export function membersOf(set: Bits, start = 0, members: number[] = []): number[] {
  if (typeof set === "number") {
    for (let rest = set; rest !== 0; rest &= rest - 1) members.push(start + highest(rest & -rest));
    return members;
  }
  const span = spanOf(set[LEVEL] - 1);
  for (let slot = FIRST; slot < set.length; slot++)
    membersOf(set[slot] as Bits, start + (slot - FIRST) * span, members);
  return members;
}

/** Something that can be worked out for a set from its parts. */
export interface Summary<T> {
  ofLeaf(leaf: number, start: number): T;
  join(first: T, second: T): T;
}

/** Each branch remembers its summary, so a set costs only the branches that are new in it. */
export function summarise<T>(set: Bits, summary: Summary<T>, start = 0): T {
  if (typeof set === "number") return summary.ofLeaf(set, start);
  for (let note = set[NOTES]; note; note = note.next) if (note.owner === summary) return note.value as T;
  const span = spanOf(set[LEVEL] - 1);
  let value = summarise(set[FIRST] as Bits, summary, start);
  for (let slot = FIRST + 1; slot < set.length; slot++) {
    if (set[slot] !== 0)
      value = summary.join(value, summarise(set[slot] as Bits, summary, start + (slot - FIRST) * span));
  }
  set[NOTES] = { owner: summary, value, next: set[NOTES] };
  return value;
}

/** The heap that the set takes in branches that no earlier call has counted. */
export function newBytesIn(set: Bits): number {
  if (typeof set === "number" || set[IS_COUNTED]) return 0;
  set[IS_COUNTED] = true;
  let bytes = 48 + 8 * set.length;
  for (let slot = FIRST; slot < set.length; slot++) bytes += newBytesIn(set[slot] as Bits);
  return bytes;
}
