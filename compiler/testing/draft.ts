import { Body, ruleText } from "./body.ts";
import type { Dice } from "./dice.ts";
import { type Dialect, Scope } from "./expressions.ts";
import { functorDeclarations, type Signature, type Sort, typeDeclarations, typeNames } from "./vocabulary.ts";

/** A program being written. Each relation reads only itself and earlier ones, so it is stratified. */
export class Draft {
  readonly dice: Dice;
  readonly dialect: Dialect;
  readonly statements: string[];
  readonly readable: Signature[];
  readonly defined: Signature[] = [];
  #count = 0;

  constructor(dice: Dice, dialect: Dialect, supplied: readonly Signature[] = []) {
    this.dice = dice;
    this.dialect = dialect;
    this.statements = [...typeDeclarations, ...(dialect.failures ? functorDeclarations : [])];
    this.readable = [...supplied];
  }

  body(): Body {
    return new Body(new Scope(this.dice, this.dialect), [...this.readable]);
  }

  declare(stem: string, sorts: readonly Sort[]): Signature {
    const name = `${stem}${this.#count++}`;
    this.statements.push(
      `.decl ${name}(${sorts.map((sort, at) => `c${at}: ${typeNames[sort]}`).join(", ")})`,
    );
    return { name, sorts };
  }

  /** Declares a relation, has `write` give its rules, and lets later rules read it. */
  define(stem: string, sorts: readonly Sort[], write: (name: string, self: Signature) => void): string {
    const signature = this.declare(stem, sorts);
    write(signature.name, signature);
    this.readable.push(signature);
    this.defined.push(signature);
    return signature.name;
  }

  rule(head: string, ...conditions: readonly (string | false)[]): void {
    const present = conditions.filter((condition) => condition !== false);
    this.statements.push(ruleText(head, this.dice.chance(0.3) ? this.dice.shuffle(present) : present));
  }

  facts(sorts: readonly Sort[]): void {
    this.define("Fact", sorts, (name) => {
      const { scope } = this.body();
      this.dice.several(2, 6, () =>
        this.rule(`${name}(${sorts.map((sort) => scope.constant(sort)).join(", ")})`),
      );
    });
  }

  #filled(...first: readonly Signature[]): Body {
    const body = this.body();
    for (const signature of first) body.join(signature);
    this.dice.several(first.length > 0 ? 0 : 1, 2, () => body.join());
    this.dice.several(0, 2, () => body.extend());
    return body;
  }

  /** A relation of random rules, some of them recursive, directly or through a partner. */
  random(): void {
    const { dice } = this;
    const first = this.#filled();
    const bound = first.scope.variables.map(({ sort }) => sort).filter((sort) => sort !== "action");
    const sorts = dice.several(dice.chance(0.1) ? 0 : 1, 3, () =>
      dice.pick<Sort>(bound.length > 0 && dice.chance(0.75) ? bound : ["word", "number", "pair", "shape"]),
    );
    const add = (name: string, body: Body, recursive: boolean): void => {
      const { scope } = body;
      if (sorts.includes("message") && !scope.has("message")) return;
      // A recursive head draws on a finite set of values, so that the relation ends.
      const finite = (sort: Sort): string => {
        if (sort === "number") return `${scope.expression(sort, 1)} % 4`;
        if (sort === "word") return `substr(${scope.expression(sort, 1)}, 0, 1)`;
        return sort === "float" || sort === "shape" || sort === "pair"
          ? scope.constant(sort)
          : scope.simple(sort);
      };
      const head = sorts.map((sort) => (recursive ? finite(sort) : scope.expression(sort, 1)));
      this.statements.push(body.finish(`${name}(${head.join(", ")})`));
    };
    this.define("Rel", sorts, (name, self) => {
      add(name, first, false);
      if (dice.chance(0.3)) add(name, this.#filled(), false);
      if (dice.chance(0.25)) add(name, this.#filled(self, ...(dice.chance(0.2) ? [self] : [])), true);
      if (dice.chance(0.08)) {
        const partner = this.declare("Partner", sorts);
        add(partner.name, this.#filled(self), true);
        add(name, this.#filled(partner), true);
      }
    });
  }
}
