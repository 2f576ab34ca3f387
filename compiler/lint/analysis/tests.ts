// The conditions that test what a functor read.
import type { Comparison, Span } from "../../../grammar/tree.ts";
import { constantIn, literalsIn } from "../../core/literals.ts";
import type { Rule } from "../../core/program.ts";
import { mirrored } from "./constants.ts";
import type { Reading, Readings } from "./readings.ts";

/** `reading operator bound`, somewhere in a rule. */
export interface Test {
  readonly rule: Rule;
  readonly span: Span;
  readonly reading: Reading;
  readonly operator: Comparison;
  /** Undefined unless it is a constant. */
  readonly bound: unknown;
}

export function testsIn(rule: Rule, readings: Readings): Test[] {
  return literalsIn(rule.body).flatMap((literal): Test[] => {
    const tests = (found: Reading[], operator: Comparison, bound: unknown): Test[] =>
      found.map((reading) => ({ rule, span: literal.span, reading, operator, bound }));
    if (literal.kind === "apply" && literal.result.kind === "constant")
      return tests(readings.of(rule, literal), "=", literal.result.value);
    if (literal.kind === "atom") {
      return literal.args.flatMap((arg, index) =>
        arg.kind === "constant"
          ? tests(readings.inColumn(literal.relation, index), literal.negated ? "!=" : "=", arg.value)
          : [],
      );
    }
    if (literal.kind !== "compare") return [];
    const sides = [readings.at(rule, literal.left), readings.at(rule, literal.right)];
    // Of two readings, the model controls the one from the action; the other is the limit.
    const [left = [], right = []] = sides.every((side) => side.length > 0)
      ? sides.map((side) => side.filter((reading) => reading.tool !== undefined))
      : sides;
    return [
      ...tests(left, literal.operator, constantIn(rule.body, literal.right)),
      ...tests(right, mirrored[literal.operator], constantIn(rule.body, literal.left)),
    ];
  });
}
