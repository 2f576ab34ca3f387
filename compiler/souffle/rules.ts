// One core rule as Soufflé text.
import type { Aggregate, Apply, Construct, Literal, Pattern, Rule, Term, Variable } from "../core/program.ts";
import { constantText } from "./constants.ts";
import { functorOf } from "./functors.ts";
import { Names, type ProgramNames } from "./names.ts";
import { Nesting } from "./nesting.ts";

const lineWidth = 100;
const infix = /^([-+*/%^]|b(and|x?or|sh(l|ru?))|l(and|x?or))$/;
const prefix = /^(-|bnot|lnot)$/;
const conversions = { symbol: "to_string", number: "to_number", unsigned: "to_unsigned", float: "to_float" };

export function ruleText(rule: Rule, names: ProgramNames): string {
  const writer = new RuleWriter(rule, names);
  const head = writer.call(names.relations.of(rule.relation), rule.head);
  const body = writer.conditions(rule.body);
  if (body.length === 0) return `${head}.`;
  const line = `${head} :- ${body.join(", ")}.`;
  return line.length <= lineWidth ? line : `${head} :-\n    ${body.join(",\n    ")}.`;
}

class RuleWriter {
  readonly #names: ProgramNames;
  readonly #nesting: Nesting;
  readonly #variables = new Names<Variable>();

  constructor(rule: Rule, names: ProgramNames) {
    this.#names = names;
    this.#nesting = new Nesting(rule);
  }

  call(name: string, args: readonly Pattern[]): string {
    return `${name}(${this.#list(args)})`;
  }

  conditions(body: readonly Literal[]): string[] {
    return body
      .filter((literal) => !this.#nesting.isNested(literal))
      .map((literal) => this.#condition(literal));
  }

  #condition(literal: Literal): string {
    switch (literal.kind) {
      case "atom":
        return `${literal.negated ? "!" : ""}${this.call(this.#names.relations.of(literal.relation), literal.args)}`;
      case "compare":
        return `${this.#term(literal.left)} ${literal.operator} ${this.#term(literal.right)}`;
      case "construct":
        return `${this.#term(literal.value)} = ${this.#constructed(literal)}`;
      case "aggregate":
        return `${this.#term(literal.result)} = ${this.#aggregate(literal)}`;
      case "apply":
        return this.#application(literal);
    }
  }

  #application(literal: Apply): string {
    const { callee, result, args } = literal;
    if (callee.kind === "field") {
      const fields = callee.record.fields.map((_, at) => (at === callee.index ? this.#term(result) : "_"));
      return `${this.#list(args)} = [${fields.join(", ")}]`;
    }
    const isConstraint = callee.kind === "builtin" && ["contains", "match"].includes(callee.operation.name);
    if (isConstraint)
      return `${result.kind === "constant" && result.value === 0 ? "!" : ""}${this.#computed(literal)}`;
    const sides = [this.#term(result), this.#computed(literal)];
    return (result.kind === "constant" ? sides.reverse() : sides).join(" = ");
  }

  #computed({ callee, args }: Apply): string {
    const functor = functorOf(callee);
    if (functor) return this.call(`@${this.#names.functors.of(functor)}`, args);
    const { name } = (callee as Extract<Apply["callee"], { operation: unknown }>).operation;
    const [first, second] = args as [Term, Term?];
    if (infix.test(name) && second) return `${this.#operand(first)} ${name} ${this.#operand(second)}`;
    if (prefix.test(name)) return `${name}(${this.#term(first)})`;
    // Soufflé converts no type to itself, and takes at least two terms to join or choose between.
    const isIdentity = typeof first.type === "string" && name === conversions[first.type];
    if (isIdentity || (!second && ["cat", "min", "max"].includes(name))) return this.#operand(first);
    return this.call(name, args);
  }

  #constructed({ type, branch, fields }: Construct): string {
    if (type.kind === "adt") {
      const declared = type.branches.find(({ name }) => name === branch) as { readonly name: string };
      return this.call(`$${this.#names.branches.of(declared)}`, fields);
    }
    return `[${this.#list(fields)}]`;
  }

  #aggregate({ aggregator, target, body }: Aggregate): string {
    const conditions = `{ ${this.conditions(body).join(", ") || "true"} }`;
    if (!target) return `${aggregator} : ${conditions}`;
    const needsFloat = aggregator === "mean" && target.type !== "float";
    return `${aggregator} ${needsFloat ? this.call("to_float", [target]) : this.#operand(target)} : ${conditions}`;
  }

  #list(terms: readonly Pattern[]): string {
    return terms.map((term) => this.#term(term)).join(", ");
  }

  #operand(term: Term): string {
    const text = this.#term(term);
    const definition = term.kind === "variable" ? this.#nesting.definitionOf(term) : undefined;
    const operator =
      definition?.kind === "apply" &&
      definition.callee.kind === "builtin" &&
      definition.callee.operation.name;
    return text.startsWith("-") || (operator && (infix.test(operator) || prefix.test(operator)))
      ? `(${text})`
      : text;
  }

  #term(term: Pattern): string {
    if (term.kind === "wildcard") return "_";
    if (term.kind === "constant") return constantText(term);
    const definition = this.#nesting.definitionOf(term);
    if (definition)
      return definition.kind === "apply" ? this.#computed(definition) : this.#constructed(definition);
    return this.#variables.of(this.#nesting.merged(term));
  }
}
