// A policy's own closure of `Edge` takes cubic time to derive in a full history. An explanation looks its rows up
// in the graph instead, and proves by the policy's rules only those that it prints.
import type { Atom, Pattern, Relation, Rule, Variable } from "../core/program.ts";
import { Ancestry } from "../interpreter/ancestry.ts";
import type { Model } from "../interpreter/model.ts";
import type { Derivation, Row, Rows } from "../interpreter/table.ts";
import type { Cell } from "../interpreter/values.ts";

/** A rule whose atoms lead from its head's earlier message to its later one. */
interface Chain {
  readonly rule: Rule;
  readonly atoms: readonly Atom[];
  /** The variables on the way, both ends included. */
  readonly stops: readonly Variable[];
}

/** Swaps a closure's columns, if it has the later message first. */
type Orient = <Item>(pair: readonly Item[]) => readonly Item[];

function chainIn(rule: Rule, orient: Orient): Chain | undefined {
  const ends = ({ relation, args }: Atom): readonly Pattern[] => (relation.supplied ? args : orient(args));
  const links = rule.body.filter(
    (literal): literal is Atom =>
      literal.kind === "atom" &&
      !literal.negated &&
      (literal.relation === rule.relation || literal.relation.supplied === "Edge"),
  );
  const [earlier, later] = orient(rule.head);
  const atoms = links.toSorted((a, b) => Number(ends(b)[0] === earlier) - Number(ends(a)[0] === earlier));
  const stops = [earlier, ...atoms.map((atom) => ends(atom)[1])].filter((term) => term?.kind === "variable");
  const isChain =
    new Set(stops).size === rule.body.length + 1 &&
    stops.at(-1) === later &&
    atoms.every((atom, at) => ends(atom)[0] === stops[at]);
  return isChain ? { rule, atoms, stops } : undefined;
}

class Closure implements Rows {
  readonly #ancestry: Ancestry;
  readonly #orient: Orient;
  readonly #base: Chain;
  readonly #step: Chain;
  readonly #proofs = new Map<string, Derivation>();

  constructor(model: Model, orient: Orient, base: Chain, step: Chain) {
    this.#ancestry = new Ancestry(model.checkFacts.messages, model.budget);
    this.#orient = orient;
    this.#base = base;
    this.#step = step;
  }

  *matching(pattern: readonly Cell[]): Iterable<Row> {
    const [source, dest] = this.#orient(pattern) as (string | undefined)[];
    for (const [later, earlier] of this.#ancestry.dependencies(dest, source)) {
      const prove = (): Derivation => this.#prove(earlier, later);
      yield {
        cells: this.#orient([earlier, later]),
        get derivation() {
          return prove();
        },
      };
    }
  }

  /** Along a shortest path, one edge at a time, from the end at which the recursive rule starts. */
  #prove(earlier: string, later: string): Derivation {
    const key = JSON.stringify([earlier, later]);
    const known = this.#proofs.get(key);
    if (known) return known;
    const towards = this.#ancestry.towards([later], earlier);
    const edges: string[][] = [];
    for (let id = earlier; id !== later; id = towards.get(id) as string)
      edges.push([id, towards.get(id) as string]);

    const growsForwards = !this.#step.atoms[0]?.relation.supplied;
    if (!growsForwards) edges.reverse();
    let row = this.#derive(this.#base, edges[0] as string[], [{ cells: edges[0] as string[] }]);
    for (const edge of edges.slice(1)) {
      const isEdge = this.#step.atoms[growsForwards ? 1 : 0]?.relation.supplied;
      const added = isEdge ? { cells: edge } : this.#derive(this.#base, edge, [{ cells: edge }]);
      row = growsForwards
        ? this.#derive(this.#step, [earlier, ...edge], [row, added])
        : this.#derive(this.#step, [...edge, later], [added, row]);
    }
    this.#proofs.set(key, row.derivation);
    return row.derivation;
  }

  #derive(
    { rule, atoms, stops }: Chain,
    ids: readonly string[],
    premises: readonly Row[],
  ): Row & { derivation: Derivation } {
    return {
      cells: this.#orient([ids[0], ids.at(-1)]),
      derivation: {
        rule,
        bindings: new Map(stops.map((variable, at) => [variable, ids[at]])),
        premises: new Map(atoms.map((atom, at) => [atom, premises[at] as Row])),
      },
    };
  }
}

/** The rows of a relation whose rules say "one edge" and "one more", and nothing else. */
export function closureRows(relation: Relation, model: Model): Rows | undefined {
  if (relation.columns.length !== 2) return undefined;
  const orientations: Orient[] = [(pair) => pair, (pair) => pair.toReversed()];
  for (const orient of orientations) {
    const chains = model.components.rulesOf(relation).map((rule) => chainIn(rule, orient));
    const base = chains.find((chain) => chain?.atoms.length === 1 && chain.atoms[0]?.relation.supplied);
    const step = chains.find(
      (chain) => chain?.atoms.length === 2 && chain.atoms.some((atom) => atom.relation === relation),
    );
    if (base && step && !chains.includes(undefined)) return new Closure(model, orient, base, step);
  }
  return undefined;
}
