// Conditions and terms, which hold one another through aggregates.
import type { IOrAlt } from "chevrotain";
import { numberKind, numberValue, stringValue } from "../literals.ts";
import { endOf } from "../locator.ts";
import { foldChain, type Link, type Operand } from "../precedence.ts";
import * as t from "../tokens.ts";
import type {
  Aggregator,
  Atom,
  BinaryOperator,
  Comparison,
  Condition,
  Expression,
  Intrinsic,
  Name,
  UnaryOperator,
} from "../tree.ts";
import { BaseParser } from "./base.ts";

export class BodyParser extends BaseParser {
  protected readonly body = this.RULE("body", (): Condition => {
    const first = this.mark();
    const parts = this.separated(t.Semicolon, "a condition", () => this.SUBRULE(this.conjunction));
    return parts.length === 1 && parts[0] ? parts[0] : { kind: "or", parts, span: this.spanFrom(first) };
  });

  private readonly conjunction = this.RULE("conjunction", (): Condition => {
    const first = this.mark();
    const parts = this.separated(t.Comma, "a condition", () => this.SUBRULE(this.condition));
    return parts.length === 1 && parts[0] ? parts[0] : { kind: "and", parts, span: this.spanFrom(first) };
  });

  private readonly conditions: IOrAlt<Condition>[] = [
    {
      GATE: () => t.is(this.LA(2), t.OpenParen),
      IGNORE_AMBIGUITIES: true,
      ALT: () => this.SUBRULE(this.atom),
    },
    { ALT: () => this.SUBRULE(this.negation) },
    { ALT: () => this.SUBRULE(this.group) },
    {
      GATE: () => !t.is(this.LA(2), t.Comparator),
      IGNORE_AMBIGUITIES: true,
      ALT: () => this.SUBRULE(this.truth),
    },
    { ALT: () => this.SUBRULE(this.textTest) },
    { ALT: () => this.SUBRULE(this.comparison) },
  ];

  private readonly condition = this.RULE("condition", (): Condition => {
    this.descend();
    return this.ascend(this.OR({ DEF: this.conditions, MAX_LOOKAHEAD: 1, ERR_MSG: "a condition" }));
  });

  protected readonly atom = this.RULE("atom", (): Atom => {
    const first = this.mark();
    const relation = this.SUBRULE(this.name);
    return { kind: "atom", relation, args: this.SUBRULE(this.args), span: this.spanFrom(first) };
  });

  private readonly negation = this.RULE("negation", (): Condition => {
    const first = this.CONSUME(t.Bang);
    return { kind: "not", operand: this.SUBRULE(this.condition), span: this.spanFrom(first) };
  });

  private readonly group = this.RULE("group", (): Condition => {
    this.CONSUME(t.OpenGroup);
    const inner = this.SUBRULE(this.body);
    this.CONSUME(t.CloseParen, { ERR_MSG: "`,`, `;` or `)`" });
    return inner;
  });

  private readonly truth = this.RULE("truth", (): Condition => {
    const word = this.CONSUME(t.Truth);
    return { kind: "boolean", value: word.image === "true", span: this.spanFrom(word) };
  });

  private readonly textTest = this.RULE("textTest", (): Condition => {
    const word = this.CONSUME(t.TextTest);
    this.CONSUME(t.OpenParen);
    const left = this.SUBRULE(this.term);
    this.CONSUME(t.Comma);
    const right = this.SUBRULE1(this.term);
    this.CONSUME(t.CloseParen);
    return { kind: word.image === "match" ? "match" : "contains", left, right, span: this.spanFrom(word) };
  });

  private readonly comparison = this.RULE("comparison", (): Condition => {
    const first = this.mark();
    const left = this.SUBRULE(this.term);
    const { image } = this.CONSUME(
      t.Comparator,
      left.kind === "variable" ? { ERR_MSG: "`(` or a comparison" } : {},
    );
    const right = this.SUBRULE1(this.term);
    const operator = image === "==" ? "=" : (image as Comparison);
    return { kind: "comparison", operator, left, right, span: this.spanFrom(first) };
  });

  private readonly args = this.RULE("args", (): Expression[] =>
    this.bracketed(t.OpenParen, t.CloseParen, () => this.SUBRULE(this.term)),
  );

  private readonly term = this.RULE("term", (): Expression => {
    const first = this.SUBRULE(this.operand);
    const links: Link[] = [];
    this.MANY({
      MAX_LOOKAHEAD: 1,
      DEF: () => {
        const operator = this.CONSUME(t.Infix).image as BinaryOperator;
        links.push({ operator, operand: this.SUBRULE1(this.operand) });
      },
    });
    return this.ACTION(() => foldChain(first, links));
  });

  private readonly primaries: IOrAlt<Expression>[] = [
    { ALT: () => this.SUBRULE(this.chain) },
    { ALT: () => this.SUBRULE(this.string) },
    { ALT: () => this.SUBRULE(this.number) },
    { ALT: () => ({ kind: "wildcard", span: this.spanFrom(this.CONSUME(t.Wildcard)) }) },
    { ALT: () => ({ kind: "nil", span: this.spanFrom(this.CONSUME(t.Nil)) }) },
    { ALT: () => this.SUBRULE(this.truthText) },
    { ALT: () => this.SUBRULE(this.intrinsicCall) },
    { ALT: () => this.SUBRULE(this.branch) },
    { ALT: () => this.SUBRULE(this.record) },
    { ALT: () => this.SUBRULE(this.cast) },
    { ALT: () => this.SUBRULE(this.aggregate) },
    { ALT: () => this.SUBRULE(this.parenthesised) },
    // It takes any `^` with it, so `-2 ^ 2` is `-(2 ^ 2)`.
    { ALT: () => this.SUBRULE(this.prefixed) },
  ];

  private readonly operand = this.RULE("operand", (): Operand => {
    this.descend();
    const first = this.mark();
    const left = this.OR({ DEF: this.primaries, MAX_LOOKAHEAD: 1, ERR_MSG: "a value" });
    const right = this.OPTION(() => {
      this.CONSUME(t.Caret);
      return this.SUBRULE(this.operand).term;
    });
    const span = this.spanFrom(first);
    const term: Expression = right ? { kind: "binary", operator: "^", left, right, span } : left;
    return this.ascend({ term, extent: span });
  });

  private readonly prefixed = this.RULE("prefixed", (): Expression => {
    const first = this.CONSUME(t.Prefix);
    const operand = this.SUBRULE(this.operand).term;
    return { kind: "unary", operator: first.image as UnaryOperator, operand, span: this.spanFrom(first) };
  });

  /** A variable or a functor's call, and the fields that are read from it. */
  private readonly chain = this.RULE("chain", (): Expression => {
    const first = this.mark();
    let owner = this.OR<Expression>([
      { ALT: () => this.SUBRULE(this.variable) },
      { ALT: () => this.SUBRULE(this.functorCall) },
    ]);
    this.MANY(() => {
      owner = this.OR1<Expression>([
        {
          ALT: () => ({ kind: "field", owner, field: this.SUBRULE(this.field), span: this.spanFrom(first) }),
        },
        {
          ALT: () => ({
            kind: "subscript",
            owner,
            ...this.SUBRULE(this.subscript),
            span: this.spanFrom(first),
          }),
        },
      ]);
    });
    return owner;
  });

  private readonly variable = this.RULE("variable", (): Expression => {
    const token = this.CONSUME(t.Identifier);
    return { kind: "variable", name: token.image, span: this.spanFrom(token) };
  });

  private readonly field = this.RULE("field", (): Name => {
    const token = this.CONSUME(t.Field);
    return { text: token.image.slice(1), span: this.locator.span(token.startOffset + 1, endOf(token)) };
  });

  private readonly subscript = this.RULE("subscript", (): { index?: Expression } => {
    this.CONSUME(t.OpenBracket);
    const index = this.SUBRULE(this.term);
    this.CONSUME(t.CloseBracket);
    return index.kind === "wildcard" ? {} : { index };
  });

  /** As a value, `true` is the text that a field gives for it. */
  private readonly truthText = this.RULE("truthText", (): Expression => {
    const word = this.CONSUME(t.Truth);
    return { kind: "string", value: word.image, span: this.spanFrom(word) };
  });

  private readonly string = this.RULE("string", (): Expression => {
    const token = this.CONSUME(t.Text);
    return { kind: "string", value: stringValue(token.image), span: this.spanFrom(token) };
  });

  private readonly number = this.RULE("number", (): Expression => {
    const token = this.CONSUME(t.Numeral);
    const text = token.image;
    return {
      kind: numberKind(text) ?? "integer",
      value: numberValue(text) || 0,
      text,
      span: this.spanFrom(token),
    };
  });

  private readonly functorCall = this.RULE("functorCall", (): Expression => {
    const first = this.CONSUME(t.At);
    const name = this.SUBRULE(this.name);
    return { kind: "functor", name, args: this.SUBRULE(this.args), span: this.spanFrom(first) };
  });

  private readonly intrinsicCall = this.RULE("intrinsicCall", (): Expression => {
    const word = this.CONSUME(t.Intrinsic);
    const args = this.SUBRULE(this.args);
    return { kind: "intrinsic", name: word.image as Intrinsic, args, span: this.spanFrom(word) };
  });

  private readonly branch = this.RULE("branch", (): Expression => {
    const first = this.CONSUME(t.Dollar);
    const name = this.SUBRULE(this.name);
    const fields = this.OPTION(() => this.SUBRULE(this.args)) ?? [];
    return { kind: "branch", name, fields, span: this.spanFrom(first) };
  });

  private readonly record = this.RULE("record", (): Expression => {
    const first = this.mark();
    const fields = this.bracketed(t.OpenBracket, t.CloseBracket, () => this.SUBRULE(this.term));
    return { kind: "record", fields, span: this.spanFrom(first) };
  });

  private readonly cast = this.RULE("cast", (): Expression => {
    const first = this.CONSUME(t.Cast);
    this.CONSUME(t.OpenParen);
    const operand = this.SUBRULE(this.term);
    this.CONSUME(t.Comma);
    const type = this.SUBRULE(this.name);
    this.CONSUME(t.CloseParen);
    return { kind: "cast", operand, type, span: this.spanFrom(first) };
  });

  private readonly parenthesised = this.RULE("parenthesised", (): Expression => {
    this.CONSUME(t.OpenParen);
    const inner = this.SUBRULE(this.term);
    this.CONSUME(t.CloseParen);
    return inner;
  });

  private readonly aggregate = this.RULE("aggregate", (): Expression => {
    const first = this.mark();
    const target = this.OR([
      { ALT: () => void this.CONSUME(t.Count) },
      {
        ALT: () => {
          this.CONSUME(t.Aggregator);
          return this.SUBRULE(this.term);
        },
      },
    ]);
    this.CONSUME(t.Colon);
    const body = this.OR1<Condition>({
      DEF: [{ ALT: () => this.SUBRULE(this.atom) }, { ALT: () => this.SUBRULE(this.braced) }],
      ERR_MSG: "a relation or `{`",
    });
    const aggregator = this.ACTION(() => first.image as Aggregator);
    return { kind: "aggregate", aggregator, ...(target && { target }), body, span: this.spanFrom(first) };
  });

  private readonly braced = this.RULE("braced", (): Condition => {
    this.CONSUME(t.OpenBrace);
    const inner = this.SUBRULE(this.body);
    this.CONSUME(t.CloseBrace, { ERR_MSG: "`,` or `}`" });
    return inner;
  });
}
