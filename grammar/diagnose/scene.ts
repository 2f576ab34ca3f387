import type { IToken } from "chevrotain";
import { closes, opens } from "../brackets.ts";
import type { Construct, SyntaxProblem } from "../problem.ts";
import type { Span } from "../tree.ts";
import type { Fault } from "./recovery.ts";

export interface Diagnosis {
  /** Absent when the scanner has reported the cause. */
  readonly problem?: SyntaxProblem;
  /** The token to read on from, where the cause tells. */
  readonly resume?: number;
}

export interface Scene extends Fault {
  readonly expected: string;
  /** Absent at the end of the file. */
  readonly token: IToken | undefined;
  readonly previous: IToken | undefined;
  readonly next: IToken | undefined;
  /** From one token to another, by index. */
  span(first: number, last?: number): Span;
}

export function unsupported(construct: Construct, span: Span): SyntaxProblem {
  const text = span.file.text.slice(span.start, span.end);
  return { code: "construct_unsupported", span, details: { construct, text } };
}

/** The indexes of the brackets that are open at `at`, outermost first. */
export function openBrackets(tokens: readonly IToken[], start: number, at: number): number[] {
  const open: number[] = [];
  for (let index = start; index < at; index += 1) {
    if (opens(tokens[index])) open.push(index);
    else if (closes(tokens[index])) open.pop();
  }
  return open;
}
