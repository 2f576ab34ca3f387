// Random rule bodies that are well typed and bind their variables.
import { Scope } from "./expressions.ts";
import type { Signature, Sort } from "./vocabulary.ts";

const comparisons = ["=", "=", "!=", "<", "<=", ">", ">="];
const agentRoles = ["UserRole", "Assistant", "SystemRole", "AgentType"];

/** One condition a line, so that the minimiser can drop them one by one. */
export const conditionSeparator = ",\n    ";

export function ruleText(head: string, conditions: readonly string[]): string {
  return conditions.length === 0 ? `${head}.` : `${head} :-\n    ${conditions.join(conditionSeparator)}.`;
}

export class Body {
  readonly scope: Scope;
  readonly conditions: string[] = [];
  /** The relations of lower strata. */
  readonly #readable: readonly Signature[];

  constructor(scope: Scope, readable: readonly Signature[]) {
    this.scope = scope;
    this.#readable = readable;
  }

  /** Later relations are the policy's own, and more worth reading than the supplied ones. */
  #relation(): Signature {
    const { dice } = this.scope;
    return dice.pick(dice.chance(0.6) ? this.#readable.slice(-4) : this.#readable);
  }

  /** Adds a positive atom, which may bind new variables. */
  join({ name, sorts }: Signature = this.#relation(), wildcards = true): void {
    const { scope } = this;
    const { dice } = scope;
    const before = new Scope(dice, scope.dialect, scope);
    const part = (sort: Sort): string => (dice.chance(0.25) ? before.simple(sort) : scope.bind(sort));
    const joined = new Set<Sort>();
    const args = sorts.map((sort) => {
      if (before.has(sort) && dice.chance(joined.has(sort) ? 0.15 : 0.7)) {
        joined.add(sort);
        return before.expression(sort, dice.chance(0.25) ? 1 : 0);
      }
      if (sort === "tool" && dice.chance(0.7)) return scope.constant(sort);
      if (wildcards && dice.chance(0.15)) return "_";
      if (sort === "pair" && dice.chance(0.4)) return `[${part("word")}, ${part("number")}]`;
      if (sort === "shape" && dice.chance(0.4)) return `$Line(${part("number")})`;
      if ((sort === "word" || sort === "number") && dice.chance(0.2)) return before.expression(sort, 1);
      return scope.has(sort) && dice.chance(0.04) ? scope.variable(sort) : scope.bind(sort);
    });
    this.conditions.push(`${name}(${args.join(", ")})`);
  }

  /** Adds a test, a definition or an aggregate. */
  extend(depth = 1, { alternatives = true } = {}): void {
    const { dice } = this.scope;
    const test = (): string => this.test(alternatives ? 1 : 0);
    this.conditions.push(
      dice.oneOf(test, test, test, () => this.#definition(), depth > 0 && (() => this.#aggregate(depth - 1))),
    );
  }

  /** A condition that binds nothing. */
  test(depth = 1): string {
    const { scope } = this;
    const { dice, dialect } = scope;
    const bound = scope.variables.filter(({ sort }) => !["action", "message", "json"].includes(sort));
    const sort = dice.pick<Sort>([...bound.map((variable) => variable.sort), "number", "word"]);
    const operator = dice.pick(
      ["number", "word", "float", "index"].includes(sort) ? comparisons : ["=", "!="],
    );
    const left = sort === "pair" || sort === "shape" ? scope.variable(sort) : scope.expression(sort);
    const word = (): string => scope.expression("word", 1);
    return dice.oneOf(
      () => `${left} ${operator} ${scope.expression(sort, 1)}`,
      () => `${left} ${operator} ${sort === "id" ? scope.variable(sort) : scope.constant(sort)}`,
      () => `!${this.#lookUp()}`,
      () => this.#lookUp(),
      dice.chance(0.3) &&
        (() =>
          `${dice.pick(["", "!"])}${dice.pick([`contains("1", ${word()})`, `match("[01]", ${word()})`])}`),
      !dialect.portable &&
        scope.has("message") &&
        (() => `${scope.variable("message")}.agent_role = $${dice.pick(agentRoles)}()`),
      depth > 0 && (() => `(${this.test(depth - 1)}; ${this.test(depth - 1)})`),
      depth > 0 && dice.chance(0.4) && (() => `!(${this.test(0)}${dice.pick([",", ";"])} ${this.test(0)})`),
    );
  }

  #lookUp(): string {
    const { scope } = this;
    const { name, sorts } = this.#relation();
    const args = sorts.map((sort) => {
      if (scope.has(sort) && scope.dice.chance(0.8)) return scope.expression(sort, 1);
      if (sort === "pair" && !scope.dialect.portable && scope.dice.chance(0.5))
        return `[${scope.simple("word")}, _]`;
      return ["word", "tool", "number"].includes(sort) && scope.dice.chance(0.6)
        ? scope.expression(sort, 1)
        : "_";
    });
    return `${name}(${args.join(", ")})`;
  }

  #definition(): string {
    const { scope } = this;
    const { dice } = scope;
    const define = (sort: Sort, value: string): string => `${scope.bind(sort)} = ${value}`;
    const sort = dice.pick<Sort>(["word", "number", "number", "float"]);
    return dice.oneOf(
      () => define(sort, scope.expression(sort)),
      () => define(sort, scope.expression(sort)),
      () => define("shape", scope.expression("shape")),
      dice.chance(0.5) && (() => define("number", `range(0, ${scope.expression("number", 1)} % 4)`)),
      scope.has("pair") &&
        (() => `${scope.variable("pair")} = [${scope.bind("word")}, ${scope.bind("number")}]`),
      scope.has("shape") &&
        (() => `${scope.variable("shape")} = $Box(${scope.bind("word")}, ${scope.bind("pair")})`),
      scope.has("message") && (() => `${scope.variable("message")} = [${scope.bind("word")}, _, _, _, _, _]`),
    );
  }

  #aggregate(depth: number): string {
    const { scope } = this;
    const { dice, dialect } = scope;
    const inner = new Body(new Scope(dice, dialect, scope), this.#readable);
    const atoms = dice.between(1, 2);
    for (let count = 0; count < atoms; count++) inner.join(undefined, atoms === 1 || !dialect.portable);
    if (!dialect.portable && dice.chance(0.5)) {
      inner.extend(dice.chance(0.3) ? depth + 1 : depth, { alternatives: false });
    }
    const body = `{ ${inner.conditions.join(", ")} }`;

    const locals = new Scope(dice, dialect);
    locals.variables.push(...inner.scope.variables.slice(scope.variables.length));
    const targets = locals.variables.filter(({ sort }) => sort === "number" || sort === "word");
    if (targets.length === 0 || dice.chance(0.2)) return `${scope.bind("number")} = count : ${body}`;
    const { name, sort } = dice.pick(targets);
    const target = sort === "number" ? name : `${dialect.failures ? "to_number" : "strlen"}(${name})`;
    const aggregator = dice.pick(["sum", "min", "max", "max"]);
    const witnesses = locals.variables.filter((local) => local.name !== name);
    if (aggregator !== "sum" && witnesses.length > 0 && dice.chance(0.6)) {
      scope.variables.push(dice.pick(witnesses));
    } else if (!dialect.portable && dice.chance(0.15)) {
      return `${scope.bind("float")} = mean to_float(${target}) : ${body}`;
    }
    const result = scope.has("number") && dice.chance(0.1) ? scope.constant("number") : scope.bind("number");
    return `${result} = ${aggregator} ${target} : ${body}`;
  }

  /** The rule, its conditions in any order: none may change what it means. */
  finish(head: string): string {
    const { dice } = this.scope;
    return ruleText(head, dice.chance(0.4) ? dice.shuffle(this.conditions) : this.conditions);
  }
}
