// A condition in both of its spellings, so that code can ask it either way without a `!(…)` around it.
import type { Comparison } from "../../grammar/tree.ts";
import { type Code, code, join } from "./code.ts";

export interface Condition {
  readonly holds: Code;
  readonly fails: Code;
  /** It needs brackets beside `&&` or `||`. */
  readonly isCompound?: true;
}

const operators: Readonly<Record<Comparison, readonly [Code, Code]>> = {
  "=": [code`===`, code`!==`],
  "!=": [code`!==`, code`===`],
  "<": [code`<`, code`>=`],
  "<=": [code`<=`, code`>`],
  ">": [code`>`, code`<=`],
  ">=": [code`>=`, code`<`],
};

export function compared(left: Code, operator: Comparison, right: Code): Condition {
  const [own, opposite] = operators[operator];
  return { holds: code`${left} ${own} ${right}`, fails: code`${left} ${opposite} ${right}` };
}

/** INVARIANT: `operand` is a name or a call, and a boolean, since a rule may return it as its answer. */
export function truthy(operand: Code): Condition {
  return { holds: operand, fails: code`!${operand}` };
}

export function isPresent(value: Code): Condition {
  return compared(value, "!=", code`undefined`);
}

export function hasRows(rows: Code): Condition {
  return { holds: code`${rows}.length > 0`, fails: code`${rows}.length === 0` };
}

export function not(condition: Condition): Condition {
  return { ...condition, holds: condition.fails, fails: condition.holds };
}

export function allOf(conditions: readonly Condition[]): Condition {
  const [only] = conditions;
  if (only && conditions.length === 1) return only;
  const side = (key: "holds" | "fails"): Code[] =>
    conditions.map((each) => (each.isCompound ? code`(${each[key]})` : each[key]));
  return { holds: join(side("holds"), " && "), fails: join(side("fails"), " || "), isCompound: true };
}

export function anyOf(conditions: readonly Condition[]): Condition {
  return not(allOf(conditions.map(not)));
}
