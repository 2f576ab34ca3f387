import type { Decision, Verdict } from "../decision.ts";
import { isSameSet } from "../input/sets.ts";
import type { Expectation } from "./events.ts";

export interface FullExpectation {
  readonly verdict: Verdict;
  readonly reasons: readonly string[];
  readonly transforms: readonly string[];
}

/** All that an expectation can say of `decision`. */
export function expectationOf({ verdict, reasons, transforms }: Decision): FullExpectation {
  const messages = reasons
    .filter(({ kind }) => kind === "block" || kind === "ask")
    .map(({ message }) => message);
  return { verdict, reasons: [...new Set(messages)], transforms: [...transforms] };
}

export function meets(decision: Decision, expectation: Expectation): boolean {
  if (typeof expectation === "string") return decision.verdict === expectation;
  const { verdict, reasons, transforms } = expectationOf(decision);
  return (
    verdict === expectation.verdict &&
    isSameSet(reasons, expectation.reasons ?? reasons) &&
    isSameSet(transforms, expectation.transforms ?? transforms)
  );
}
