import type { Graph } from "../evaluator/world.ts";
import { AncestryIndex, type IndexCap, isCovered } from "./ancestry.ts";
import type { Content } from "./content.ts";
import { addReader, inputsOf, placeOf, readersOf } from "./edges.ts";
import { type Inputs, Node } from "./node.ts";
import { Walks } from "./walks.ts";

export class MessageGraph implements Graph {
  readonly nodes: Node[] = [];
  /** Of the messages added from now on. It changes when a guest signs in. */
  principal: string;
  readonly #ancestry: AncestryIndex;
  #walks: Walks | undefined;
  /** Only the messages whose ID does not end in their number. */
  #byId: Map<string, Node> | undefined;

  constructor(principal: string, cap?: IndexCap) {
    this.principal = principal;
    this.#ancestry = new AncestryIndex(cap);
  }

  /** Appends a message whose ID is `prefix`, which is new and ends in no digit, and then its number. */
  addNumbered(prefix: string, content: Content, inputs: Inputs): Node {
    return this.#append(`${prefix}${this.nodes.length + 1}`, content, inputs);
  }

  /** Appends a message under an ID that the graph does not hold yet. */
  add(id: string, content: Content, inputs: Inputs): Node {
    const node = this.#append(id, content, inputs);
    if (finalNumber(id) !== this.nodes.length) {
      this.#byId ??= new Map();
      this.#byId.set(id, node);
    }
    return node;
  }

  #append(id: string, content: Content, inputs: Inputs): Node {
    const node = new Node(id, this.nodes.length, this.principal, content, inputs);
    this.#ancestry.add(node);
    if (node.base !== undefined) addReader(node.base, node);
    for (let at = 0; at < node.rest.length; at++) addReader(node.rest[at] as Node, node);
    this.nodes.push(node);
    return node;
  }

  find(id: string): Node | undefined {
    const number = finalNumber(id);
    const node = number > 0 && number <= this.nodes.length ? this.nodes[number - 1] : undefined;
    return node !== undefined && node.id === id ? node : this.#byId?.get(id);
  }

  inputsOf(node: Node): readonly Node[] {
    return inputsOf(node);
  }

  placeOf(source: Node, dest: Node): number {
    return placeOf(source, dest);
  }

  readersOf(node: Node): readonly Node[] {
    return readersOf(node);
  }

  isRead(node: Node): boolean {
    return node.firstReader !== undefined;
  }

  dependsOn(later: Node, earlier: Node): boolean {
    if (earlier.index >= later.index) return false;
    if (later.clock !== undefined) return isCovered(later, earlier);
    this.#walks ??= new Walks(this.nodes);
    return this.#walks.dependsOn(later, earlier);
  }
}

/** The number that the last nine digits or fewer of `id` spell, or 0. */
function finalNumber(id: string): number {
  let number = 0;
  for (let at = id.length - 1, unit = 1; at >= 0 && unit < 1e9; at--, unit *= 10) {
    const digit = id.charCodeAt(at) - 48;
    if (digit < 0 || digit > 9) break;
    number += digit * unit;
  }
  return number;
}
