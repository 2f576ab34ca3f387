import * as t from "../tokens.ts";
import type { Span } from "../tree.ts";
import { unsupportedDirective, unsupportedInRule, unsupportedQualifier } from "./constructs.ts";
import { habitBehind } from "./habits.ts";
import { earlyStop, punctuation, unclosedBracket } from "./punctuation.ts";
import { type Fault, nextLine } from "./recovery.ts";
import type { Diagnosis, Scene } from "./scene.ts";
import { bareCall, foreignWord, reservedWord } from "./words.ts";

type Cause = (scene: Scene) => Diagnosis | undefined;

function alreadyReported({ token }: Scene): Diagnosis | undefined {
  return t.is(token, t.Broken) ? {} : undefined;
}

const causes: readonly Cause[] = [
  alreadyReported,
  unsupportedQualifier,
  unsupportedDirective,
  unsupportedInRule,
  bareCall,
  foreignWord,
  reservedWord,
  unclosedBracket,
  earlyStop,
  punctuation,
];

export function diagnose(fault: Fault, expected: string): Diagnosis {
  const { tokens, locator, at } = fault;
  const span = (first: number, last = first): Span => {
    const from = tokens[first] ?? tokens.at(-1);
    return from ? locator.of(from, tokens[last] ?? from) : locator.span(0, 0);
  };
  const token = tokens[at];
  const scene = { ...fault, expected, token, previous: tokens[at - 1], next: tokens[at + 1], span };
  for (const cause of causes) {
    const diagnosis = cause(scene);
    if (diagnosis) return diagnosis;
  }
  const habit = habitBehind(scene);
  const details = { expected, ...(token && { found: token.image }), ...(habit && { habit }) };
  const problem = { code: "token_unexpected", span: span(at), details } as const;
  // The text of an annotation is not to be read as a rule.
  return habit === "bare annotation" ? { problem, resume: nextLine(scene, at) } : { problem };
}
