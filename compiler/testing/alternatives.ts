// Generated rules whose groups of alternatives bind variables. They have few terms, so one often comes up twice.
import { ruleText } from "./body.ts";
import type { Dice } from "./dice.ts";

const values = ['"0"', '"1"', '"2"', '"a"'];
const fields = ["args.k", "args.n", "args.to[_]", "args.to[_]", "args.to[0]", "args.items[_].p"];

/** Writes an atom that ends in two symbols. */
type Pair = (first: string, second: string) => string;

class Conditions {
  readonly #dice: Dice;
  readonly #pairs: readonly Pair[];
  readonly #bound: string[] = [];

  constructor(dice: Dice, pairs: readonly Pair[]) {
    this.#dice = dice;
    this.#pairs = pairs;
  }

  /** Conditions on `args` that bind `x` and `y`. */
  write(): string[] {
    const dice = this.#dice;
    const bindings = ["x", "y"].map((name) => {
      const binding = dice.chance(0.5) ? this.#group(() => this.#binding(name)) : this.#binding(name);
      this.#bound.push(name);
      return binding;
    });
    const test = (): string =>
      dice.oneOf(
        () => this.#test(),
        () => this.#group(() => this.#test()),
        () => `!(${this.#atom()}; ${this.#term()} = args.k)`,
      );
    return [...bindings, ...dice.several(0, 1, test)];
  }

  #term(): string {
    return this.#dice.pick([...this.#bound, ...this.#bound, ...values]);
  }

  #atom(first = this.#dice.pick(["_", this.#term()]), second = this.#dice.pick(["_", this.#term()])): string {
    return this.#dice.pick(this.#pairs)(first, second);
  }

  #group(alternative: () => string): string {
    const written = this.#dice.several(2, 2, () =>
      this.#dice.chance(0.3) ? `${alternative()}, ${this.#test()}` : alternative(),
    );
    return `(${written.join("; ")})`;
  }

  #binding(name: string): string {
    return this.#dice.oneOf(
      () => `${name} = ${this.#dice.pick(fields)}`,
      () => `has(args.to), ${name} = args.to[_]`,
      () => `${name} = ${this.#term()}`,
      () => this.#atom(name),
      () => this.#atom(undefined, name),
    );
  }

  #test(): string {
    const dice = this.#dice;
    return dice.oneOf(
      () => `${this.#term()} ${dice.pick(["=", "!="])} ${this.#term()}`,
      () => `${this.#term()} = ${dice.pick(fields)}`,
      () => `${dice.pick(["", "!"])}has(args.items)`,
      () => `to_number(${this.#term()}) > 0`,
      () => `${dice.pick(["", "!"])}${this.#atom()}`,
      () => `${dice.pick(["0 =", "1 =", "1 <"])} count : { ${this.#atom()} }`,
    );
  }
}

/** Helpers of the request and of earlier results, each called with several sets of columns, and denials over them. */
export function statementsOfAlternatives(dice: Dice): string[] {
  const request = "Actions(idx, $CallTool(_, args))";
  const rule = (head: string, source: string, pairs: readonly Pair[]): string =>
    ruleText(head, [source, ...new Conditions(dice, pairs).write()]);
  const fact: Pair = (first, second) => `Fact(${first}, ${second})`;
  const asked: Pair = (first, second) => `Asked(idx, ${first}, ${second})`;
  const seen: Pair = (first, second) => `Seen(${first}, ${second})`;
  return [
    ".decl Fact, Seen(x: symbol, y: symbol)",
    ".decl Asked(idx: unsigned, x: symbol, y: symbol)",
    ".decl Gave(id: symbol, x: symbol, y: symbol)",
    ...dice.several(1, 3, () => `${fact(dice.pick(values), dice.pick(values))}.`),
    ...dice.several(1, 2, () => rule(asked("x", "y"), request, [fact])),
    rule("Gave(id, x, y)", "ToolResult(id, _, args)", [fact]),
    ruleText(seen("x", "y"), ["(Current(id); CurrentDepends(id))", "Gave(id, x, y)"]),
    `// @ask\n// @deny_message: asked {x}\n${rule("Unauthorized(idx)", request, [fact, asked, asked])}`,
    `// @ask\n// @deny_message: seen\n${rule("Unauthorized(idx)", request, [fact, asked, seen])}`,
    "IsAuthorized(idx) :- Actions(idx, _).",
  ];
}
