import { literalsIn } from "./literals.ts";
import type { Atom, Literal, Relation, Rule } from "./program.ts";

export interface Component {
  readonly relations: Relation[];
  readonly recursive: boolean;
}

/** The atoms of a body, those inside its aggregates too. */
export function atomsIn(body: readonly Literal[]): Atom[] {
  return literalsIn(body).filter((literal) => literal.kind === "atom");
}

/** Tarjan's algorithm, with a stack of its own so that a long chain cannot overflow. Successors come first. */
export function stronglyConnected<Node>(graph: ReadonlyMap<Node, Iterable<Node>>): Node[][] {
  const components: Node[][] = [];
  const open: Node[] = [];
  /** A node's place in `open`, or infinity once it has its component. */
  const places = new Map<Node, number>();
  const path: { readonly place: number; readonly successors: Iterator<Node>; lowest: number }[] = [];
  const enter = (node: Node): void => {
    const place = open.push(node) - 1;
    places.set(node, place);
    path.push({ place, successors: (graph.get(node) ?? [])[Symbol.iterator](), lowest: place });
  };
  for (const root of graph.keys()) {
    if (!places.has(root)) enter(root);
    for (let top = path.at(-1); top; top = path.at(-1)) {
      const next = top.successors.next();
      if (!next.done) {
        const place = places.get(next.value);
        if (place === undefined) enter(next.value);
        else top.lowest = Math.min(top.lowest, place);
        continue;
      }
      path.pop();
      const parent = path.at(-1);
      if (parent) parent.lowest = Math.min(parent.lowest, top.lowest);
      if (top.lowest < top.place) continue;
      const component = open.splice(top.place);
      for (const node of component) places.set(node, Number.POSITIVE_INFINITY);
      components.push(component);
    }
  }
  return components;
}

/** Every relation that the rules define or read, in mutually recursive groups, dependencies first. */
export function componentsOf(rules: readonly Rule[]): Component[] {
  const reads = new Map<Relation, Set<Relation>>();
  for (const rule of rules) {
    const read = reads.get(rule.relation) ?? new Set();
    reads.set(rule.relation, read);
    for (const atom of atomsIn(rule.body)) read.add(atom.relation);
  }
  return stronglyConnected(reads).map((relations) => ({
    relations,
    recursive: relations.length > 1 || relations.some((relation) => reads.get(relation)?.has(relation)),
  }));
}
