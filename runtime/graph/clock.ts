// A persistent 8-way trie from small integer keys to positive integers.

/**
 * Slot 0 is the shift: the node holds keys below `8 << shift`, and bits `shift` to `shift + 2` of a
 * key choose one of the slots from 1. A leaf (shift 0) holds places, any other node holds tries,
 * which may skip levels when all their keys are small. 0 is an empty slot, and so is a missing one.
 */
export type Clock = readonly (Clock | number)[];

export const emptyClock: Clock = [0];

/** Collects the trie nodes that operations make, for `bytesMade`. */
export type Made = Set<Clock>;

/** The place that `clock` holds for `key`, or 0. */
export function placeIn(clock: Clock, key: number): number {
  let node = clock;
  let low = key;
  for (;;) {
    const shift = node[0] as number;
    const slot = (low >>> shift) + 1;
    if (slot >= node.length) return 0;
    const child = node[slot] as Clock | number;
    if (typeof child === "number") return child;
    low &= (1 << shift) - 1;
    node = child;
  }
}

/** `clock` with at least `place` for `key`; `clock` itself if it has that already. */
export function advance(clock: Clock, key: number, place: number, made?: Made): Clock {
  return placeIn(clock, key) >= place ? clock : withPlace(clock, key, place, made);
}

function withPlace(clock: Clock, key: number, place: number, made: Made | undefined): Clock {
  let shift = clock[0] as number;
  while (key >>> shift > 7) shift += 3;
  const slot = (key >>> shift) + 1;
  const node = shift === clock[0] ? clock : [shift, clock === emptyClock ? 0 : clock];
  const copy = widened(node, slot + 1, made);
  copy[slot] =
    shift === 0
      ? place
      : withPlace((copy[slot] || emptyClock) as Clock, key & ((1 << shift) - 1), place, made);
  return copy;
}

/** The greater place for every key. An operand that covers the other is returned itself, `a` first. */
export function merge(a: Clock, b: Clock, made?: Made): Clock {
  if (a === b || b === emptyClock) return a;
  if (a === emptyClock) return b;
  const shift = a[0] as number;
  if (shift > (b[0] as number)) return mergeBelow(a, b, made);
  if (shift < (b[0] as number)) return mergeBelow(b, a, made);

  let copy: (Clock | number)[] | undefined;
  let isB = a.length <= b.length;
  for (let slot = 1; slot < b.length; slot++) {
    const ours = slot < a.length ? (a[slot] as Clock | number) : 0;
    const theirs = b[slot] as Clock | number;
    if (ours === theirs) continue;
    let merged: Clock | number;
    if (shift === 0) merged = Math.max(ours as number, theirs as number);
    else merged = ours === 0 ? theirs : theirs === 0 ? ours : merge(ours as Clock, theirs as Clock, made);
    // Equal subtrees need not be one object, and then the merge is `ours` although `theirs` covers it.
    if (isB && merged !== theirs) isB = merged === ours && covers(theirs, ours);
    if (merged === ours) continue;
    copy ??= widened(a, b.length, undefined);
    copy[slot] = merged;
  }
  if (copy === undefined) return a;
  if (isB) return b;
  made?.add(copy);
  return copy;
}

/** All keys of `low` belong in the first slot of `high`. */
function mergeBelow(high: Clock, low: Clock, made: Made | undefined): Clock {
  const merged = merge((high[1] || emptyClock) as Clock, low, made);
  if (merged === high[1]) return high;
  const copy = widened(high, 0, made);
  copy[1] = merged;
  return copy;
}

function covers(a: Clock | number, b: Clock | number): boolean {
  if (a === b || b === 0) return true;
  if (typeof a === "number" || typeof b === "number") return a !== 0 && a >= b;
  if (a[0] !== b[0]) return (a[0] as number) > (b[0] as number) && covers(a[1] as Clock | number, b);
  return a.length >= b.length && b.every((child, slot) => covers(a[slot] as Clock | number, child));
}

/** Allocated at its final length, since an array that grows keeps spare room. */
function widened(node: Clock, length: number, made: Made | undefined): (Clock | number)[] {
  const copy = new Array<Clock | number>(Math.max(length, node.length));
  for (let slot = 0; slot < copy.length; slot++)
    copy[slot] = slot < node.length ? (node[slot] as Clock | number) : 0;
  made?.add(copy);
  return copy;
}

/** The heap that `clock` keeps alive in nodes of `made`. Each node is counted once, and leaves `made`. */
export function bytesMade(clock: Clock, made: Made): number {
  if (!made.delete(clock)) return 0;
  let bytes = 48 + 8 * clock.length;
  for (const child of clock) if (typeof child !== "number") bytes += bytesMade(child, made);
  return bytes;
}
