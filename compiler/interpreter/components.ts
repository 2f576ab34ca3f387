import { atomsIn, componentsOf } from "../core/components.ts";
import type { Atom, Program, Relation, Rule } from "../core/program.ts";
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

/** A program's rules, grouped and prepared on first use. */
export class Components {
  readonly #rules = new Map<Relation, Rule[]>();
  readonly #groups = new Map<Relation, readonly Relation[]>();
  readonly #components = new Map<Relation, Component>();
  readonly #queries = new Map<Rule, Query>();

  constructor(program: Program) {
    for (const rule of program.rules) append(this.#rules, rule.relation, rule);
    for (const { relations } of componentsOf(program.rules)) {
      for (const relation of relations) this.#groups.set(relation, relations);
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
    const relations = this.#groups.get(relation) ?? [relation];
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
