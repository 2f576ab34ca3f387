import type { Dice } from "./dice.ts";
import { type Sort, tools, words } from "./vocabulary.ts";

export interface Dialect {
  /** Whether operations that can fail, and custom functors, may be used. */
  readonly failures: boolean;
  /** Only what Soufflé itself reads: no `@` functor, no `.field`, no relation of ours. */
  readonly portable: boolean;
}

/** The variables that a rule has bound so far, and expressions over them. */
export class Scope {
  readonly dice: Dice;
  readonly dialect: Dialect;
  readonly variables: { readonly name: string; readonly sort: Sort }[];
  readonly #counter: { next: number };

  constructor(dice: Dice, dialect: Dialect, outer?: Scope) {
    this.dice = dice;
    this.dialect = dialect;
    this.variables = [...(outer?.variables ?? [])];
    this.#counter = outer ? outer.#counter : { next: 0 };
  }

  bind(sort: Sort, name = `${sort}${this.#counter.next++}`): string {
    this.variables.push({ name, sort });
    return name;
  }

  has(sort: Sort): boolean {
    return this.variables.some((variable) => variable.sort === sort);
  }

  variable(sort: Sort): string {
    return this.dice.pick(this.variables.filter((variable) => variable.sort === sort)).name;
  }

  constant(sort: Sort): string {
    const { dice } = this;
    switch (sort) {
      case "number":
        return String(dice.between(0, 3));
      case "index":
        return String(dice.between(0, 1));
      case "float":
        return dice.pick(["0.5", "1.0", "2.25"]);
      case "tool":
        return `"${dice.pick(tools)}"`;
      case "pair":
        return dice.chance(0.15) ? "nil" : `[${this.constant("word")}, ${this.constant("number")}]`;
      case "shape":
        return dice.pick(["$Dot()", `$Line(${this.constant("number")})`]);
      default:
        return `"${dice.pick(words)}"`;
    }
  }

  /** A variable where there is one, mostly. */
  simple(sort: Sort): string {
    const onlyVariable = sort === "id" || sort === "json" || sort === "action" || sort === "message";
    return this.has(sort) && (onlyVariable || this.dice.chance(0.9))
      ? this.variable(sort)
      : this.constant(sort);
  }

  expression(sort: Sort, depth = 2): string {
    if (depth === 0 || this.dice.chance(this.has(sort) ? 0.5 : 0.1)) return this.simple(sort);
    const { dice } = this;
    const { failures, portable } = this.dialect;
    const sub = (inner: Sort): string => this.expression(inner, depth - 1);
    const reads = (inner: Sort): boolean => !portable && this.has(inner);
    switch (sort) {
      case "word":
        if (reads("json") && dice.chance(0.6)) return `@json_get_str(${this.variable("json")}, "k")`;
        if (reads("message") && dice.chance(0.7)) {
          const field = dice.chance(0.5)
            ? "contents"
            : dice.pick(["agent", "entity", "principal", "tools_json"]);
          return `${this.variable("message")}.${field}`;
        }
        return dice.oneOf(
          () => `to_string(${sub("number")})`,
          () => `substr(cat(${sub("word")}, ${sub("word")}), 1, 1)`,
          failures && reads("pair") && (() => `${this.variable("pair")}.name`),
        );
      case "number":
        if (reads("json") && dice.chance(0.4)) return `@json_get_int(${this.variable("json")}, "n")`;
        return dice.oneOf(
          () => `(${sub("number")} ${dice.pick(["+", "-", "*", "band"])} ${sub("number")})`,
          () => `${dice.pick(["min", "max"])}(${sub("number")}, ${sub("number")})`,
          () => `strlen(${sub("word")})`,
          failures && (() => `to_number(${sub("word")})`),
          failures && (() => `(${sub("number")} ${dice.pick(["/", "%"])} ${sub("number")})`),
          failures && (() => dice.pick([`@weigh(${sub("word")})`, `@halve(${sub("number")})`])),
          failures && reads("pair") && (() => `${this.variable("pair")}.size`),
          failures && reads("json") && (() => `@json_get_decimal(${this.variable("json")}, "n", 0)`),
        );
      case "float":
        return `(to_float(${sub("number")}) * 0.5)`;
      case "pair":
        return failures && dice.chance(0.2)
          ? `@pack(${sub("word")}, ${sub("number")})`
          : `[${sub("word")}, ${sub("number")}]`;
      case "shape":
        return dice.chance(0.5) ? `$Line(${sub("number")})` : `$Box(${sub("word")}, ${sub("pair")})`;
      default:
        return this.simple(sort);
    }
  }
}
