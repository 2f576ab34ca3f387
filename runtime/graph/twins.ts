import { type Content, sameOutcome, sameWords } from "./content.ts";
import { sameInputs } from "./edges.ts";
import { hashWords, mix, mixText } from "./hash.ts";
import type { Inputs, Node } from "./node.ts";

/**
 * Finds the recorded message with a given key, content and inputs. Most messages are the first to read
 * their last input, and are found through it. The others are in a table under a hash of a few of their
 * characters or, where that slot was taken, of all of them.
 */
export class Twins {
  readonly #nodes: readonly Node[];
  readonly #table = new Map<number, Node>();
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
      if (typeof found === "number") this.#table.set(found, node);
    }
    const found = this.#search(content, inputs);
    if (typeof found === "object") return found;
    const node = append(content, inputs);
    if (found !== undefined) this.#table.set(found, node);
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
    let slot = hashOf(content, inputs, 8);
    for (let tries = 0; ; tries++) {
      const node = this.#table.get(slot);
      if (node === undefined) return slot;
      if (isTwin(node, content, inputs)) return node;
      slot = tries === 0 ? hashOf(content, inputs, Number.POSITIVE_INFINITY) : slot + 1;
    }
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
