// The program under construction.
import type { Span } from "../../grammar/tree.ts";
import type { RelationSymbol } from "../check/declarations/relations.ts";
import type { CustomFunctor, Field, Relation, Rule, Supplied } from "../core/program.ts";
import { checked } from "./checked.ts";

export class Target {
  readonly relations: Relation[] = [];
  readonly rules: Rule[] = [];
  readonly functors = new Set<CustomFunctor>();
  readonly #bySymbol = new Map<RelationSymbol, Relation>();
  /** Each name in use, with the last number tried after it. */
  readonly #names = new Map<string, number>();

  constructor(symbols: readonly RelationSymbol[]) {
    for (const { name, builtIn } of symbols) if (!builtIn) this.#names.set(name, 1);
    for (const symbol of symbols) {
      const { name, builtIn, supplied, span } = symbol;
      const relation: Relation = {
        // A built-in relation gives way to a policy's own of the same name.
        name: builtIn ? this.#freeName(name) : name,
        columns: symbol.columns.map((column) =>
          "cell" in column ? { name: column.name, type: column.cell.settled } : column,
        ),
        origin: builtIn ? "prelude" : "policy",
        ...(supplied ? { supplied: name as Supplied } : {}),
        span,
      };
      this.#bySymbol.set(symbol, relation);
      this.relations.push(relation);
    }
  }

  relationOf(symbol: RelationSymbol | undefined): Relation {
    return checked(this.#bySymbol.get(checked(symbol)));
  }

  addRelation(name: string, columns: readonly Field[], span: Span): Relation {
    const relation: Relation = { name: this.#freeName(name), columns, origin: "lowering", span };
    this.relations.push(relation);
    return relation;
  }

  #freeName(base: string): string {
    let name = base;
    for (let number = (this.#names.get(base) ?? 1) + 1; this.#names.has(name); number += 1) {
      name = `${base}_${number}`;
      this.#names.set(base, number);
    }
    this.#names.set(name, 1);
    return name;
  }
}
