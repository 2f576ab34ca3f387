import { type Content, none, sameWords } from "../graph/content.ts";
import { hashWords } from "../graph/hash.ts";
import type { Node } from "../graph/node.ts";

/** Finds messages by key or by content. Each table is filled only when it is read. */
export class Versions {
  readonly #byKey: Table<string>;
  readonly #byWords: Table<number>;

  constructor(nodes: readonly Node[]) {
    this.#byKey = new Table(nodes, (node) => node.key);
    this.#byWords = new Table(nodes, fullHash);
  }

  /** Oldest first. */
  withKey(key: string): readonly Node[] {
    return this.#byKey.get(key);
  }

  /** The messages with the same key that say the same, oldest first. */
  saying(content: Content): Node[] {
    const keyed = content.key === undefined ? undefined : this.withKey(content.key);
    const candidates =
      keyed !== undefined && keyed.length < 16 ? keyed : this.#byWords.get(fullHash(content));
    return candidates.filter((node) => sameWords(node, content));
  }
}

function fullHash(content: Content): number {
  return hashWords(content, Number.POSITIVE_INFINITY);
}

class Table<Key> {
  readonly #nodes: readonly Node[];
  readonly #keyOf: (node: Node) => Key | undefined;
  /** Most keys have one message, which then needs no list. */
  readonly #entries = new Map<Key, Node | Node[]>();
  #entered = 0;

  constructor(nodes: readonly Node[], keyOf: (node: Node) => Key | undefined) {
    this.#nodes = nodes;
    this.#keyOf = keyOf;
  }

  get(wanted: Key): readonly Node[] {
    while (this.#entered < this.#nodes.length) {
      const node = this.#nodes[this.#entered++] as Node;
      const key = this.#keyOf(node);
      if (key === undefined) continue;
      const entry = this.#entries.get(key);
      if (Array.isArray(entry)) entry.push(node);
      else this.#entries.set(key, entry === undefined ? node : [entry, node]);
    }
    const entry = this.#entries.get(wanted) ?? none;
    return Array.isArray(entry) ? entry : [entry as Node];
  }
}
