// Edges are never stored as pairs: a message shares its base's inputs, and lists only the rest.
import { none } from "./content.ts";
import type { Inputs, Node } from "./node.ts";

/** The inputs `inherit` and `listed` stand for, without repeats and with the longest possible base. */
export function inputsFrom(inherit: Node | undefined, listed: readonly Node[]): Inputs {
  let base = inherit;
  let restStart = listed.length > 0 && listed[0] === inherit ? 1 : 0;
  let newest = inherit === undefined ? -1 : inherit.index;
  let inputs = listed;
  for (let at = restStart; at < inputs.length; at++) {
    // Inputs nearly always stand in the order recorded, and then none is a repeat.
    if (inputs === listed && (listed[at] as Node).index <= newest)
      inputs = withoutRepeats(inherit, listed, at);
    if (at === inputs.length) break;
    const input = inputs[at] as Node;
    newest = input.index;
    if (input.base === base && isRun(inputs, restStart, at, input.rest)) {
      base = input;
      restStart = at + 1;
    }
  }
  return { base, rest: restStart === inputs.length ? none : copyOf(inputs, restStart, 0) };
}

/** Those before `from` are known to be no repeats, and keep their places. */
function withoutRepeats(inherit: Node | undefined, listed: readonly Node[], from: number): Node[] {
  const isInherited = (input: Node): boolean =>
    inherit !== undefined && (input === inherit || writerOf(input, inherit) !== undefined);
  return [...new Set(listed)].filter((input, at) => at < from || !isInherited(input));
}

/** With `spare` more places, and no others: a `push` would reserve 16, and `slice` and `concat` are slow on short lists. */
function copyOf(nodes: readonly Node[], start: number, spare: number): Node[] {
  const copy = new Array<Node>(nodes.length - start + spare);
  for (let at = start; at < nodes.length; at++) copy[at - start] = nodes[at] as Node;
  return copy;
}

/** Whether `nodes` from `start` up to `end` are `run`. */
function isRun(nodes: readonly Node[], start: number, end: number, run: readonly Node[]): boolean {
  if (end - start !== run.length) return false;
  for (let place = run.length - 1; place >= 0; place--) if (nodes[start + place] !== run[place]) return false;
  return true;
}

export function sameInputs(a: Inputs, b: Inputs): boolean {
  return a.base === b.base && isRun(a.rest, 0, a.rest.length, b.rest);
}

export function addReader(input: Node, reader: Node): void {
  if (input.firstReader === undefined) input.firstReader = reader;
  else if (input.readers === undefined) input.readers = [input.firstReader, reader];
  else {
    const { length } = input.readers;
    if (length < 8) input.readers = copyOf(input.readers, 0, 1);
    input.readers[length] = reader;
  }
}

function directReaders(node: Node): readonly Node[] {
  return node.readers ?? (node.firstReader === undefined ? none : [node.firstReader]);
}

export function inputsOf(node: Node): readonly Node[] {
  if (node.base === undefined) return node.rest;
  const inputs = new Array<Node>(node.inputCount);
  let place = node.inputCount;
  for (let part: Node | undefined = node; part !== undefined; part = part.base) {
    for (let at = part.rest.length - 1; at >= 0; at--) inputs[--place] = part.rest[at] as Node;
    if (part.base !== undefined) inputs[--place] = part.base;
  }
  return inputs;
}

export function readersOf(node: Node): Node[] {
  const readers = [...directReaders(node)];
  // The loop also visits what it appends.
  for (const reader of readers) {
    for (const heir of directReaders(reader)) if (heir.base === reader) readers.push(heir);
  }
  return readers;
}

export function placeOf(source: Node, dest: Node): number {
  const writer = writerOf(source, dest);
  if (writer === undefined) return -1;
  if (writer.base === source) return source.inputCount;
  const { rest } = writer;
  // Inputs nearly always stand in the order recorded.
  const guess = firstFrom(rest, source.index);
  return writer.inputCount - rest.length + (rest[guess] === source ? guess : rest.indexOf(source));
}

/**
 * The message, among `dest` and its bases, that names `source` itself. Those messages and the direct
 * readers of `source` are both in the order recorded, so each list skips ahead to meet the other.
 */
function writerOf(source: Node, dest: Node): Node | undefined {
  let reader = source.firstReader;
  while (reader !== undefined && reader.index <= dest.index) {
    const part = oldestBaseFrom(dest, reader.index);
    if (part === reader) return part;
    reader = source.readers?.[firstFrom(source.readers, part.index)];
  }
  return undefined;
}

function oldestBaseFrom(node: Node, index: number): Node {
  let part = node;
  while (part.base !== undefined && part.base.index >= index) {
    part = part.jump.index >= index ? part.jump : part.base;
  }
  return part;
}

/** The place of the first of `nodes`, which are in the order recorded, at or after `index`. */
function firstFrom(nodes: readonly Node[], index: number): number {
  let low = 0;
  let high = nodes.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if ((nodes[middle] as Node).index < index) low = middle + 1;
    else high = middle;
  }
  return low;
}
