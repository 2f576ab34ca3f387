// Edges are never stored as pairs: a message shares its base's inputs, and lists only the rest.
import { none } from "./content.ts";
import type { Inputs, Node } from "./node.ts";

/** The inputs `inherit` and `listed` stand for, without repeats and with the longest possible base. */
export function inputsFrom(inherit: Node | undefined, listed: readonly Node[]): Inputs {
  let base = inherit;
  let newest = inherit === undefined ? -1 : inherit.index;
  const kept: Node[] = [];
  let restStart = 0;
  let seen: Set<Node> | undefined;
  for (const input of listed) {
    if (input.index > newest) newest = input.index;
    else {
      if (input === inherit) continue;
      if (kept.length > 16) seen ??= new Set(kept);
      if (seen === undefined ? kept.includes(input) : seen.has(input)) continue;
      if (inherit !== undefined && writerOf(input, inherit) !== undefined) continue;
    }
    const isPrefix = input.base === base && endsWith(kept, restStart, input.rest);
    kept.push(input);
    seen?.add(input);
    if (isPrefix) {
      base = input;
      restStart = kept.length;
    }
  }
  return { base, rest: restStart === kept.length ? none : kept.slice(restStart) };
}

function endsWith(nodes: readonly Node[], start: number, end: readonly Node[]): boolean {
  if (nodes.length - start !== end.length) return false;
  for (let place = end.length - 1; place >= 0; place--) if (nodes[start + place] !== end[place]) return false;
  return true;
}

export function sameInputs(a: Inputs, b: Inputs): boolean {
  return a.base === b.base && endsWith(a.rest, 0, b.rest);
}

export function addReader(input: Node, reader: Node): void {
  if (input.firstReader === undefined) input.firstReader = reader;
  else if (input.readers === undefined) input.readers = [input.firstReader, reader];
  // A push reserves 16 more slots, which short lists would never use.
  else if (input.readers.length < 8) input.readers = input.readers.concat(reader);
  else input.readers.push(reader);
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
