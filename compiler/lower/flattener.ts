// Turns nested expressions into literals over variables and constants.
import type { Expression, Span } from "../../grammar/tree.ts";
import type { PrimitiveType } from "../../stdlib/operation.ts";
import type { Context } from "../check/context.ts";
import { type Conjunct, operandsOf } from "../check/rules/alternatives.ts";
import { isVariable, ownParts } from "../check/rules/binding.ts";
import type { Clause, ExpressionOf, Local } from "../check/rules/clause.ts";
import { callOf, converterTo, numericLiteral, operationAt, readsNumber } from "../check/types/operators.ts";
import type {
  AdtType,
  Callee,
  Literal,
  Pattern,
  RecordType,
  SourceRule,
  Term,
  Type,
  Variable,
} from "../core/program.ts";
import type { BodyBuilder } from "./body.ts";
import { checked } from "./checked.ts";
import { asFloat, lowerField } from "./fields.ts";
import type { Target } from "./target.ts";
import { wordFor } from "./temporaries.ts";

/** What the bodies of one clause share. */
export interface Lowering {
  readonly clause: Clause;
  readonly source: SourceRule;
  readonly context: Context;
  readonly target: Target;
  readonly variables: Map<Local, Variable>;
  /** For the bodies of aggregates. */
  readonly lowerBody: (conjuncts: readonly Conjunct[], into: Flattener, keepsRows: boolean) => void;
}

/** Collects the literals of one body. */
export class Flattener implements BodyBuilder {
  readonly lowering: Lowering;
  readonly literals: Literal[];
  /** The condition that new literals are a part of. */
  readonly span: Span;
  readonly positions: Map<unknown, Variable>;

  constructor(
    lowering: Lowering,
    span: Span,
    literals: Literal[] = [],
    positions = new Map<unknown, Variable>(),
  ) {
    this.lowering = lowering;
    this.span = span;
    this.literals = literals;
    this.positions = positions;
  }

  /** Adds to the same body, for another condition. */
  at(span: Span): Flattener {
    return new Flattener(this.lowering, span, this.literals, this.positions);
  }

  typeOf(node: Expression): Type {
    return checked(this.lowering.clause.cells.get(node)).settled;
  }

  /** `node` without the casts that change nothing. */
  bare(node: Expression): Expression {
    return node.kind === "cast" && this.typeOf(node) === this.typeOf(node.operand)
      ? this.bare(node.operand)
      : node;
  }

  temporary(node: Expression, name = wordFor(node)): Variable {
    return { kind: "variable", name, type: this.typeOf(node), standsFor: node.span };
  }

  /** The term for a variable or a constant, which needs no literal. */
  simple(written: Expression): Term | undefined {
    const node = this.bare(written);
    if (node.kind === "variable") return this.#variable(checked(this.lowering.clause.variables.get(node)));
    const value =
      node.kind === "string" ? node.value : node.kind === "nil" ? null : numericLiteral(node)?.value;
    return value === undefined ? undefined : { kind: "constant", value, type: this.typeOf(node) };
  }

  term(node: Expression): Term {
    const simple = this.simple(node);
    if (simple) return simple;
    const temporary = this.temporary(this.bare(node));
    this.equate(node, temporary);
    return temporary;
  }

  pattern(node: Expression): Pattern {
    return this.bare(node).kind === "wildcard" ? { kind: "wildcard" } : this.term(node);
  }

  /** Adds the literals that say `result = written`. */
  equate(written: Expression, result: Term): void {
    const node = this.bare(written);
    const simple = this.simple(node);
    if (simple) {
      this.literals.push({ kind: "compare", operator: "=", left: result, right: simple, span: this.span });
      return;
    }
    switch (node.kind) {
      case "record":
      case "branch":
        this.construct(
          node,
          result,
          node.fields.map((field) => this.pattern(field)),
        );
        break;
      case "field":
      case "subscript":
        lowerField(node, result, this);
        break;
      case "functor": {
        const { context, clause, target } = this.lowering;
        const { callee } = checked(context.functors.named(node.name, clause.rule.layer));
        if (callee.kind === "custom") target.functors.add(callee.functor);
        const args = node.args.map((argument) => this.term(argument));
        this.apply(
          result,
          callee,
          readsNumber(callee) ? args.with(0, asFloat(checked(args[0]), this)) : args,
        );
        break;
      }
      case "cast": {
        // A cast may be a pattern, so either side has to follow from the other.
        const operand = this.term(node.operand);
        this.operate(checked(converterTo(result.type)), result, [operand]);
        if (operand.kind === "variable") this.operate(checked(converterTo(operand.type)), operand, [result]);
        break;
      }
      case "unary":
      case "binary":
      case "intrinsic": {
        const { name, args } = callOf(node);
        this.operate(
          name,
          result,
          args.map((argument) => this.term(argument)),
        );
        break;
      }
      case "aggregate":
        this.#aggregate(node, result);
        break;
    }
  }

  construct(node: ExpressionOf<"record" | "branch">, value: Term, fields: readonly Pattern[]): void {
    const type = this.typeOf(node) as RecordType | AdtType;
    const branch = node.kind === "branch" && { branch: node.name.text };
    this.literals.push({ kind: "construct", value, type, ...branch, fields, span: this.span });
  }

  operate(name: string, result: Term, args: readonly Term[]): void {
    const operation = checked(
      operationAt(
        name,
        args.map(({ type }) => type as PrimitiveType),
      ),
    );
    this.apply(result, { kind: name === "range" ? "range" : "builtin", operation }, args);
  }

  apply(result: Term, callee: Callee, args: readonly Term[]): void {
    this.literals.push({ kind: "apply", result, callee, args, span: this.span });
  }

  /** The variables of the rule itself, and not of its aggregates. */
  ruleVariables(): Map<string, Variable> {
    const { conjuncts, head, variables } = this.lowering.clause;
    const uses = ownParts([...conjuncts.flatMap(operandsOf), ...head.args]).filter(isVariable);
    return new Map(uses.map((use) => [use.name, this.#variable(checked(variables.get(use)))]));
  }

  #variable(local: Local): Variable {
    const { variables } = this.lowering;
    const variable = variables.get(local) ?? { kind: "variable", name: local.name, type: local.cell.settled };
    variables.set(local, variable);
    return variable;
  }

  #aggregate(node: ExpressionOf<"aggregate">, result: Term): void {
    const scope = checked(this.lowering.clause.aggregates.get(node));
    const { aggregator } = node;
    const countsRows = scope.overRows && aggregator !== "min" && aggregator !== "max";
    const inner = new Flattener(this.lowering, this.span);
    this.lowering.lowerBody(scope.conjuncts, inner, countsRows);
    const target = node.target && { target: inner.term(node.target) };
    const outer = [...scope.outer].map((local) => this.#variable(local));
    const named = countsRows
      ? inner.literals
          .flatMap((literal) => (literal.kind === "atom" && !literal.negated ? literal.args : []))
          .filter((term): term is Variable => term.kind === "variable" && !outer.includes(term))
      : scope.locals.map((local) => this.#variable(local));
    // Equal elements of a list count separately.
    const over = [...new Set([...named, ...inner.positions.values()])];
    const witnesses = scope.witnesses.map(({ inside, outside }) => ({
      inside: this.#variable(inside),
      outside: this.#variable(outside),
    }));
    const body = inner.literals;
    this.literals.push({
      kind: "aggregate",
      aggregator,
      result,
      ...target,
      body,
      outer,
      over,
      witnesses,
      span: this.span,
    });
  }
}
