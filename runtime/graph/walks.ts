// The ancestry of messages that the index has left out. A walk gives one bit for each earlier message,
// and stops at any message whose walk is still kept, so it visits little more than what is new.
import type { Node } from "./node.ts";

/** Together they take at most 128 bytes for each message recorded. */
const walksKept = 1024;
const longWalk = 1024;
/** How many messages into a long walk its landmark is. */
const landmarkAt = 32;

export class Walks {
  readonly #nodes: readonly Node[];
  /** The least recently used first. */
  readonly #kept = new Map<Node, Int32Array>();

  constructor(nodes: readonly Node[]) {
    this.#nodes = nodes;
  }

  dependsOn(later: Node, { index }: Node): boolean {
    const ancestors = this.#kept.get(later) ?? this.#walk(later, true);
    return ((ancestors[index >>> 5] as number) & (1 << index)) !== 0;
  }

  /** Visits the newest first, so that a kept walk is met before the messages that it covers. */
  #walk(start: Node, mayLeaveLandmark: boolean): Int32Array {
    const ancestors = new Int32Array((start.index >>> 5) + 1);
    const reached = new Int32Array(ancestors.length);
    let visits = 0;
    let landmark = start;
    addInputs(reached, start);
    for (let word = ancestors.length - 1; word >= 0; ) {
      const pending = (reached[word] as number) & ~(ancestors[word] as number);
      if (pending === 0) {
        word--;
        continue;
      }
      const node = this.#nodes[32 * word + 31 - Math.clz32(pending)] as Node;
      const theirs = this.#kept.get(node);
      if (++visits === landmarkAt) landmark = node;
      add(ancestors, node);
      if (theirs === undefined) addInputs(reached, node);
      else addAll(ancestors, this.#keep(node, theirs));
    }
    // Nothing may ever read `start`, and then its own walk would spare no later one.
    if (mayLeaveLandmark && visits > longWalk) this.#walk(landmark, false);
    return this.#keep(start, ancestors);
  }

  #keep(node: Node, ancestors: Int32Array): Int32Array {
    this.#kept.delete(node);
    this.#kept.set(node, ancestors);
    if (this.#kept.size > walksKept) this.#kept.delete(this.#kept.keys().next().value as Node);
    return ancestors;
  }
}

/** A shift counts only the low five bits of `index`. */
function add(bits: Int32Array, { index }: Node): void {
  bits[index >>> 5] = (bits[index >>> 5] as number) | (1 << index);
}

function addInputs(bits: Int32Array, { base, rest }: Node): void {
  if (base !== undefined) add(bits, base);
  for (const input of rest) add(bits, input);
}

function addAll(bits: Int32Array, others: Int32Array): void {
  for (let word = 0; word < others.length; word++)
    bits[word] = (bits[word] as number) | (others[word] as number);
}
