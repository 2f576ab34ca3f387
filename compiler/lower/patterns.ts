// Patterns with `_` that must not match. No value can be built from one and compared.
import type { Expression } from "../../grammar/tree.ts";
import { isWildcard, patternParts } from "../check/rules/binding.ts";
import type { Pattern, Relation, Term, Variable } from "../core/program.ts";
import { Flattener } from "./flattener.ts";

export function hasWildcard(node: Expression): boolean {
  return patternParts([node]).some(isWildcard);
}

/** Takes `value` apart as `node` says. `leaf` gives the term for each part that has no `_`. */
function match(value: Term, node: Expression, into: Flattener, leaf: (part: Expression) => Term): void {
  const shape = into.bare(node);
  if (shape.kind !== "record" && shape.kind !== "branch") return;
  const fields: Pattern[] = [];
  into.construct(shape, value, fields);
  for (const field of shape.fields) fields.push(partOf(field, into, leaf));
}

function partOf(node: Expression, into: Flattener, leaf: (part: Expression) => Term): Pattern {
  if (!hasWildcard(node)) return leaf(node);
  if (into.bare(node).kind === "wildcard") return { kind: "wildcard" };
  const part = into.temporary(node);
  match(part, node, into, leaf);
  return part;
}

/** `!R(x, [y + 1, _])` becomes `!M(x, y + 1)`, with the rule `M(a, b) :- R(a, [b, _])`. */
export function lowerNegatedPattern(read: Relation, written: readonly Expression[], into: Flattener): void {
  const { span, lowering } = into;
  const head: Variable[] = [];
  const passed: Variable[] = [];
  const args: Pattern[] = [];
  const inner = new Flattener(lowering, span, [{ kind: "atom", relation: read, args, negated: false, span }]);
  const leaf = (part: Expression): Term => {
    const term = into.term(part);
    if (term.kind === "constant") return term;
    const column = { ...term };
    passed.push(term);
    head.push(column);
    return column;
  };
  for (const argument of written) args.push(partOf(argument, inner, leaf));

  const columns = head.map(({ name, type }) => ({ name, type }));
  const relation = lowering.target.addRelation(`${read.name}Matching`, columns, span);
  const { file } = lowering.source;
  const source = { span: lowering.source.span, file, authored: false };
  lowering.target.rules.push({ relation, head, body: inner.literals, source });
  into.literals.push({ kind: "atom", relation, args: passed, negated: true, span });
}

/** `v != [y, _]` becomes `0 = count : { v = [y, _] }`. */
export function lowerMismatch(value: Term, pattern: Expression, into: Flattener): void {
  const { span, lowering } = into;
  const outer = new Set<Variable>();
  const pass = (term: Term): Term => {
    if (term.kind === "variable") outer.add(term);
    return term;
  };
  const inner = new Flattener(lowering, span);
  match(pass(value), pattern, inner, (part) => pass(into.term(part)));
  into.literals.push({
    kind: "aggregate",
    aggregator: "count",
    result: { kind: "constant", value: 0, type: "number" },
    body: inner.literals,
    outer: [...outer],
    over: [],
    witnesses: [],
    span,
  });
}
