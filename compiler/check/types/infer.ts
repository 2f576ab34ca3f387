// Gives every expression of a clause a type.
import type { Atom, Expression, Span } from "../../../grammar/tree.ts";
import type { Field } from "../../core/program.ts";
import { arityMismatch, fieldUnknown } from "../../diagnostics/catalogue/names.ts";
import {
  castImpossible,
  fieldOrderedAsText,
  numberOutOfRange,
  presenceMisapplied,
} from "../../diagnostics/catalogue/types.ts";
import { likeliest } from "../../diagnostics/nearest.ts";
import { placeOf, quoted } from "../../diagnostics/phrases.ts";
import type { Context } from "../context.ts";
import type { RelationSymbol } from "../declarations/relations.ts";
import { signatureOf } from "../declarations/types.ts";
import type { Conjunct } from "../rules/alternatives.ts";
import type { Clause, ExpressionOf } from "../rules/clause.ts";
import { Cell, faultyType, nameOf, numericSorts, primitiveSorts, type Shape } from "./cell.ts";
import {
  arityOf,
  callOf,
  converterTo,
  numericLiteral,
  type OperatorNode,
  overloadsOf,
  readsNumber,
} from "./operators.ts";
import { type Demand, Solver } from "./solver.ts";

export function inferTypes(clauses: readonly Clause[], context: Context): void {
  const solver = new Solver(context.findings);
  for (const clause of clauses) new ClauseTyper(clause, solver, context).run();
  solver.finish();
}

class ClauseTyper {
  readonly #clause: Clause;
  readonly #solver: Solver;
  readonly #context: Context;

  constructor(clause: Clause, solver: Solver, context: Context) {
    this.#clause = clause;
    this.#solver = solver;
    this.#context = context;
  }

  run(): void {
    this.#body(this.#clause.conjuncts);
    this.#atom(this.#clause.head);
    this.#solver.propagate();
  }

  /** What binds a variable goes first, so that an error lands on the use that disagrees with it. */
  #body(conjuncts: readonly Conjunct[]): void {
    const rank = (conjunct: Conjunct): number => {
      if (conjunct.kind === "atom" && !conjunct.negated) return 0;
      return conjunct.kind === "comparison" && conjunct.operator === "=" ? 1 : 2;
    };
    for (const conjunct of conjuncts.toSorted((a, b) => rank(a) - rank(b))) {
      this.#conjunct(conjunct);
      this.#solver.propagate();
    }
  }

  #conjunct(conjunct: Conjunct): void {
    if (conjunct.kind === "false") return;
    if (conjunct.kind === "atom") {
      this.#atom(conjunct.atom);
      return;
    }
    if (conjunct.kind === "has") {
      this.#presence(conjunct.args, conjunct.span);
      return;
    }
    const { left, right } = conjunct;
    if (conjunct.kind !== "comparison") {
      for (const side of [left, right]) this.#expect(side, Cell.of("symbol"), takes(conjunct.kind));
      return;
    }
    const { operator } = conjunct;
    const orders = operator !== "=" && operator !== "!=";
    const cell = Cell.open(orders ? primitiveSorts : undefined);
    if (this.#expect(left, cell, takes(operator)))
      this.#expect(right, cell, (type) => `${quoted(left.span)} is ${type}`);
    if (orders) this.#ordered(left, right, cell);
  }

  #ordered(left: Expression, right: Expression, cell: Cell): void {
    this.#solver.preferNumber(cell);
    this.#solver.checkLast(() => {
      const [field, other] = this.#isJsonField(left) ? [left, right] : [right, left];
      if (cell.type !== "symbol" || !this.#isJsonField(field)) return;
      const details = { field: quoted(field.span), other: quoted(other.span) };
      this.#context.findings.report(fieldOrderedAsText.at(field.span, details));
    });
  }

  #presence(args: readonly Expression[], span: Span): void {
    this.#unchecked(args);
    this.#solver.checkLast(() => {
      if (args.length !== 1 || !this.#isJsonField(args[0] as Expression))
        this.#context.findings.report(presenceMisapplied.at(span));
    });
  }

  #isJsonField(node: Expression): boolean {
    return this.#solver.isJsonField(this.#clause.cells.get(node));
  }

  #atom({ relation, args, span }: Atom): void {
    const symbol = this.#context.relations.find(relation.text, this.#clause.rule.layer);
    if (!symbol) {
      this.#unchecked(args);
      return;
    }
    const inference = symbol.declared
      ? undefined
      : `it has no \`.decl\`, so its rule at ${placeOf(symbol.span, span)} sets the number`;
    this.#arguments(span, symbol.name, args, symbol.columns, "column", inference);
  }

  /** Where no declaration gives the slots, `inference` says what does. */
  #arguments(
    span: Span,
    name: string,
    args: readonly Expression[],
    slots: RelationSymbol["columns"],
    noun: "column" | "field" | "argument",
    inference?: string,
  ): void {
    if (args.length !== slots.length) {
      const declared = slots.filter((slot): slot is Field => "type" in slot);
      const help = inference ?? `it is \`${signatureOf(name, declared)}\``;
      this.#context.findings.report(
        arityMismatch.at(span, { name, expected: slots.length, found: args.length, help }),
      );
      this.#unchecked(args);
      return;
    }
    for (const [index, slot] of slots.entries()) {
      this.#expect(args[index] as Expression, "cell" in slot ? slot.cell : Cell.of(slot.type), (type) => {
        const label = slot.name && !inference ? `\`${slot.name}\`` : index + 1;
        return `${noun} ${label} of \`${name}\` is ${type}${inference ? " elsewhere" : ""}`;
      });
    }
  }

  /** For the arguments of something that is itself at fault. */
  #unchecked(args: readonly Expression[]): Cell {
    for (const argument of args) this.#infer(argument);
    return Cell.open();
  }

  #expect(node: Expression, wanted: Cell, demand: Demand): boolean {
    return this.#solver.unify(node, this.#infer(node), wanted, demand);
  }

  #infer(node: Expression): Cell {
    const cell = this.#clause.cells.get(node) ?? this.#number(node) ?? this.#cellOf(node);
    this.#clause.cells.set(node, cell);
    return cell;
  }

  #number(node: Expression): Cell | undefined {
    const literal = numericLiteral(node);
    if (!literal) return undefined;
    const { kind, value } = literal;
    const cell =
      kind === "integer" ? Cell.open(value < 0 ? ["number", "float"] : numericSorts) : Cell.of(kind);
    if (Math.abs(value) > Number.MAX_SAFE_INTEGER) {
      this.#solver.checkLast(() => {
        const float = cell.type === "float";
        if (float && Number.isFinite(value)) return;
        this.#context.findings.report(numberOutOfRange.at(node.span, { text: quoted(node.span), float }));
      });
    }
    return cell;
  }

  #cellOf(node: Expression): Cell {
    const { types, functors } = this.#context;
    switch (node.kind) {
      case "variable":
        return this.#clause.variables.get(node)?.cell ?? Cell.open();
      case "string":
        return Cell.of("symbol");
      case "nil":
        return Cell.open(["record"]);
      case "record":
        return this.#record(node);
      case "branch": {
        const branch = types.branch(node.name);
        if (!branch) return this.#unchecked(node.fields);
        this.#arguments(node.span, `$${node.name.text}`, node.fields, branch.fields, "field");
        return Cell.of(branch.type);
      }
      case "functor": {
        const functor = functors.named(node.name, this.#clause.rule.layer);
        if (!functor) return this.#unchecked(node.args);
        const slots = readsNumber(functor.callee)
          ? [this.#numberSlot(), ...functor.parameters.slice(1)]
          : functor.parameters;
        this.#arguments(node.span, `@${functor.name}`, node.args, slots, "argument");
        return Cell.of(functor.result);
      }
      case "field":
        return this.#field(node);
      case "subscript":
        return this.#subscript(node);
      case "cast":
        return this.#cast(node);
      case "aggregate":
        return this.#aggregate(node);
      case "unary":
      case "binary":
      case "intrinsic":
        return this.#operator(node);
      default:
        return Cell.open();
    }
  }

  #numberSlot(): { readonly name: string; readonly cell: Cell } {
    const cell = Cell.open(primitiveSorts);
    this.#solver.preferNumber(cell);
    return { name: "", cell };
  }

  #record(node: ExpressionOf<"record">): Cell {
    const { span, fields } = node;
    const meet = (other: Shape): void => {
      const slots = other.fields.map((cell) => ({ name: "", cell }));
      this.#arguments(span, "[…]", fields, slots, "field", "it must be as long as the record that it meets");
    };
    return this.#solver.recordLiteral({ fields: fields.map((field) => this.#infer(field)), meet }, (type) =>
      this.#arguments(span, type.name, fields, type.fields, "field"),
    );
  }

  #field(node: ExpressionOf<"field">): Cell {
    const [owner, result] = [Cell.open(["symbol", "record"]), Cell.open()];
    const { text: name, span } = node.field;
    const needs: Demand = (type) => `\`.${name}\` needs ${type}`;
    if (!this.#expect(node.owner, owner, needs)) return result;
    this.#solver.needType(node.owner, owner, (type) => {
      if (type === "symbol") this.#solver.jsonField(node, result);
      if (typeof type === "string" || type.kind !== "record") return;
      const field = type.fields.find((candidate) => candidate.name === name);
      if (field) this.#solver.unify(node, Cell.of(field.type), result, (wanted) => `it is used as ${wanted}`);
      else {
        const known = type.fields.map((candidate) => candidate.name);
        this.#context.findings.report(
          fieldUnknown.at(span, { name, nearest: likeliest(name, known), type: type.name, known }),
        );
      }
    });
    return result;
  }

  #subscript(node: ExpressionOf<"subscript">): Cell {
    this.#expect(node.owner, Cell.of("symbol"), (type) => `\`[…]\` reads JSON in ${type}`);
    const step = Cell.open(this.#clause.ranging.has(node) ? ["number"] : ["symbol", "number", "unsigned"]);
    if (node.index) this.#expect(node.index, step, (type) => `a key or a position is ${type}`);
    const result = Cell.open();
    this.#solver.jsonField(node, result);
    return result;
  }

  #cast(node: ExpressionOf<"cast">): Cell {
    const to = this.#context.types.named(node.type);
    const operand = this.#infer(node.operand);
    if (to === faultyType) return Cell.open();
    const adopt = (): void => this.#solver.link(operand, Cell.of(to));
    // Only an integer may yet turn out to be of another type.
    if (isInteger(to)) this.#solver.fallBack(adopt);
    else adopt();
    this.#solver.checkLast(() => {
      const from = operand.settled;
      if (from === to || (isInteger(from) && isInteger(to))) return;
      const converter = typeof from === "string" ? converterTo(to) : undefined;
      this.#context.findings.report(
        castImpossible.at(node.span, { from: nameOf(from), to: nameOf(to), converter }),
      );
    });
    return Cell.of(to);
  }

  #aggregate(node: ExpressionOf<"aggregate">): Cell {
    const scope = this.#clause.aggregates.get(node);
    if (!scope) return Cell.open();
    for (const { inside, outside } of scope.witnesses) this.#solver.link(inside.cell, outside.cell);
    this.#body(scope.conjuncts);
    if (!node.target) return Cell.of("number");
    const target = Cell.open(numericSorts);
    this.#expect(node.target, target, takes(node.aggregator));
    return node.aggregator === "mean" ? Cell.of("float") : target;
  }

  #operator(node: OperatorNode): Cell {
    const { name, args } = callOf(node);
    const overloads = overloadsOf(name, args.length);
    const [first] = overloads;
    if (!first) {
      this.#context.findings.report(
        arityMismatch.at(node.span, { name, expected: arityOf(name), found: args.length }),
      );
      return this.#unchecked(args);
    }
    if (overloads.length === 1) {
      this.#arguments(
        node.span,
        name,
        args,
        first.parameters.map((type) => ({ name: "", type })),
        "argument",
      );
      return Cell.of(first.result);
    }
    const shared = Cell.open(overloads.flatMap(({ parameters }) => parameters.slice(0, 1)));
    let model: Expression | undefined;
    let agree = true;
    for (const argument of args) {
      const other = model;
      if (this.#expect(argument, shared, other ? (type) => `${quoted(other.span)} is ${type}` : takes(name)))
        model ??= argument;
      else agree = false;
    }
    if (overloads.every(({ result }) => result === first.result)) return Cell.of(first.result);
    this.#solver.preferNumber(shared);
    return agree ? shared : Cell.open();
  }
}

function takes(name: string): Demand {
  return (type) => `\`${name}\` takes ${type}`;
}

function isInteger(type: unknown): boolean {
  return type === "number" || type === "unsigned";
}
