import type { Atom, Literal, Program, Relation, Rule } from "../core/program.ts";
import { prepare, type Query } from "./query.ts";
import { append } from "./table.ts";

/** A rule's body, to be run with `changed` reading only the rows of the last round. */
export interface Variant {
  readonly rule: Rule;
  readonly query: Query;
  readonly changed?: Atom;
}

/** Relations that are defined through each other, or one that is not recursive. */
export interface Component {
  readonly relations: readonly Relation[];
  readonly firstRound: readonly Variant[];
  readonly laterRounds: readonly Variant[];
}

export function atomsIn(body: readonly Literal[]): Atom[] {
  return body.flatMap((literal) => {
    if (literal.kind === "aggregate") return atomsIn(literal.body);
    return literal.kind === "atom" ? [literal] : [];
  });
}

function reachable(start: Relation, links: ReadonlyMap<Relation, readonly Relation[]>): Set<Relation> {
  const found = new Set([start]);
  for (const relation of found) for (const linked of links.get(relation) ?? []) found.add(linked);
  return found;
}

/** A program's rules, grouped and prepared on first use. */
export class Components {
  readonly #rules = new Map<Relation, Rule[]>();
  readonly #reads = new Map<Relation, Relation[]>();
  readonly #readers = new Map<Relation, Relation[]>();
  readonly #components = new Map<Relation, Component>();
  readonly #queries = new Map<Rule, Query>();

  constructor(program: Program) {
    for (const rule of program.rules) {
      append(this.#rules, rule.relation, rule);
      for (const { relation } of atomsIn(rule.body)) {
        append(this.#reads, rule.relation, relation);
        append(this.#readers, relation, rule.relation);
      }
    }
  }

  rulesOf(relation: Relation): readonly Rule[] {
    return this.#rules.get(relation) ?? [];
  }

  queryOf(rule: Rule): Query {
    const query = this.#queries.get(rule) ?? prepare(rule.body);
    this.#queries.set(rule, query);
    return query;
  }

  of(relation: Relation): Component {
    const known = this.#components.get(relation);
    if (known) return known;
    const readers = reachable(relation, this.#readers);
    const relations = [...reachable(relation, this.#reads)].filter((other) => readers.has(other));
    const rules = relations.flatMap((member) => this.rulesOf(member));
    const component = {
      relations,
      firstRound: rules.map((rule) => ({ rule, query: this.queryOf(rule) })),
      laterRounds: rules.flatMap((rule) =>
        atomsIn(rule.body)
          .filter((atom) => relations.includes(atom.relation))
          .map((changed) => ({ rule, changed, query: prepare(rule.body, [], changed) })),
      ),
    };
    for (const member of relations) this.#components.set(member, component);
    return component;
  }
}
