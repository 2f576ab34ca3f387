// How large a rule is once `;` is multiplied out, found without multiplying.
import type { Condition, Rule } from "../../../grammar/tree.ts";
import { descendants } from "../../../grammar/walk.ts";

export interface Extent {
  readonly alternatives: number;
  /** Terms and conditions, in all the alternatives together and in the largest. */
  readonly total: number;
  readonly largest: number;
}

export function extentOfRule({ heads, body }: Rule): Extent {
  const ofHeads = heads.map(extentOfPart).reduce(eitherOf);
  return body ? bothOf(ofHeads, extentOf(body)) : ofHeads;
}

/** Of `alternativesOf(condition)`. */
export function extentOf(condition: Condition, negated = false): Extent {
  if (condition.kind === "not") return extentOf(condition.operand, !negated);
  if (condition.kind !== "and" && condition.kind !== "or") return extentOfPart(condition);
  const extents = condition.parts.map((part) => extentOf(part, negated));
  return extents.reduce((condition.kind === "or") !== negated ? eitherOf : bothOf);
}

function extentOfPart(part: Condition): Extent {
  const size = descendants([part]).length;
  return { alternatives: 1, total: size, largest: size };
}

function eitherOf(one: Extent, other: Extent): Extent {
  return {
    alternatives: one.alternatives + other.alternatives,
    total: one.total + other.total,
    largest: Math.max(one.largest, other.largest),
  };
}

function bothOf(one: Extent, other: Extent): Extent {
  return {
    alternatives: one.alternatives * other.alternatives,
    total: one.total * other.alternatives + other.total * one.alternatives,
    largest: one.largest + other.largest,
  };
}
