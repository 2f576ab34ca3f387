import { type Content, sameOutcome, sameWords } from "./content.ts";
import { sameInputs } from "./edges.ts";
import { hashWords, mix, mixText } from "./hash.ts";
import type { Inputs, Node } from "./node.ts";

const FEW_MESSAGES = 16;

/**
 * Finds the recorded message with a given key, content and inputs. Most messages are the first to read
 * their last input, and are found through it. The others are in a table under a hash of a few of their
 * characters or, where that slot was taken, of all of them.
 */
export class DuplicateFinder {
  readonly #nodes: readonly Node[];
  /** The others while they are few, when comparing each is quicker than hashing. */
  readonly #few: Node[] = [];
  #table: Map<number, Node> | undefined;
  /** How many of the nodes have been entered. */
  #entered = 0;

  constructor(nodes: readonly Node[]) {
    this.#nodes = nodes;
  }

  /** The recorded twin, or else the message that `append` adds to the graph. */
  intern<Fields extends Content>(
    content: Fields,
    inputs: Inputs,
    append: (content: Fields, inputs: Inputs) => Node,
  ): Node {
    while (this.#entered < this.#nodes.length) {
      const node = this.#nodes[this.#entered++] as Node;
      const found = this.#search(node, node);
      if (typeof found === "number") this.#enter(node, found);
    }
    const found = this.#search(content, inputs);
    if (typeof found === "object") return found;
    const node = append(content, inputs);
    if (found !== undefined) this.#enter(node, found);
    this.#entered++;
    return node;
  }

  /** The twin; or the free slot for this message; or nothing, if it needs no slot. */
  #search(content: Content, inputs: Inputs): Node | number | undefined {
    const last = inputs.rest.length > 0 ? inputs.rest[inputs.rest.length - 1] : inputs.base;
    if (last !== undefined) {
      if (last.firstReader === undefined || isTwin(last.firstReader, content, inputs))
        return last.firstReader;
    }
    if (this.#table) return probe(this.#table, content, inputs);
    const { length } = content.contents;
    for (let at = 0; at < this.#few.length; at++) {
      const node = this.#few[at] as Node;
      if (node.contents.length === length && isTwin(node, content, inputs)) return node;
    }
    return 0;
  }

  #enter(node: Node, slot: number): void {
    if (this.#table) this.#table.set(slot, node);
    else if (this.#few.push(node) > FEW_MESSAGES) {
      const table = new Map<number, Node>();
      for (const each of this.#few.splice(0)) table.set(probe(table, each, each) as number, each);
      this.#table = table;
    }
  }
}

/** The twin, or the free slot for this message. */
function probe(table: ReadonlyMap<number, Node>, content: Content, inputs: Inputs): Node | number {
  let slot = hashOf(content, inputs, 8);
  for (let tries = 0; ; tries++) {
    const node = table.get(slot);
    if (node === undefined) return slot;
    if (isTwin(node, content, inputs)) return node;
    slot = tries === 0 ? hashOf(content, inputs, Number.POSITIVE_INFINITY) : slot + 1;
  }
}

function isTwin(node: Node, content: Content, inputs: Inputs): boolean {
  return sameInputs(node, inputs) && sameWords(node, content) && sameOutcome(node, content);
}

function hashOf(content: Content, { base, rest }: Inputs, samples: number): number {
  let hash = mix(hashWords(content, samples), base === undefined ? -1 : base.index);
  for (const input of rest) hash = mix(hash, input.index);
  const call = content.result ?? content.started ?? content.failure;
  return call === undefined ? hash : mixText(mixText(hash, call.tool, samples), call.args, samples);
}
