import { opens } from "../brackets.ts";
import * as t from "../tokens.ts";
import { afterBrackets, beginsItem, beginsLine } from "./recovery.ts";
import { type Diagnosis, openBrackets, type Scene } from "./scene.ts";

export function unclosedBracket(scene: Scene): Diagnosis | undefined {
  const { tokens, start, at, token, span } = scene;
  const index = openBrackets(tokens, start, at).at(-1);
  const ended =
    t.is(token, t.If) || (t.is(token, t.Stop) && beginsLine(scene, at + 1)) || beginsItem(scene, at);
  if (index === undefined || !ended) return undefined;
  const open = tokens[index]?.image ?? "(";
  const close = ")]}".charAt("([{".indexOf(open));
  return { problem: { code: "bracket_unclosed", span: span(index), details: { open, close } } };
}

/** Conditions that are indented below a rule which has ended already. */
export function earlyStop(scene: Scene): Diagnosis | undefined {
  const { tokens, start, token, expected, span } = scene;
  if (!t.is(tokens[start - 1], t.Stop) || !beginsLine(scene, start) || span(start).column === 1)
    return undefined;
  const isCondition =
    (expected === "`:-`" && t.is(token, t.Stop)) ||
    (/^a rule|relation$/.test(expected) && t.is(token, t.Bang, t.At)) ||
    (expected === "`(`" && t.is(token, t.Comparator, t.Field));
  return isCondition
    ? { problem: { code: "full_stop_early", span: span(start - 1), details: {} } }
    : undefined;
}

export function punctuation(scene: Scene): Diagnosis | undefined {
  const { tokens, start, at, token, previous, expected, span } = scene;
  const stopAfter = (index: number): Diagnosis => ({
    problem: { code: "full_stop_missing", span: span(index), details: {} },
    resume: index + 1,
  });
  // A `,` or `;` in place of the full stop makes the next rule's head a condition.
  if (t.is(token, t.If) && t.is(previous, t.CloseParen) && expected.includes("`;`")) {
    const head = (openBrackets(tokens, start, at - 1).at(-1) ?? 0) - 1;
    if (t.is(tokens[head - 1], t.Comma, t.Semicolon)) return stopAfter(head - 1);
  }
  if (expected === "a condition" && t.is(previous, t.Comma, t.Semicolon) && beginsItem(scene, at))
    return stopAfter(at - 1);
  const beginsAtom = t.is(token, t.Identifier) && t.is(scene.next, t.OpenParen);
  if (expected.endsWith("`.`")) {
    if (beginsItem(scene, at) || (beginsAtom && t.is(tokens[afterBrackets(tokens, at)], t.If)))
      return stopAfter(at - 1);
    if (expected.startsWith("`:-`") && t.is(token, t.Semicolon)) return stopAfter(at);
  }
  const beginsPart = t.is(token, t.Word, t.Bang, t.At, t.Dollar, t.Text, t.Numeral, t.Wildcard, t.OpenParen);
  if (expected.startsWith("`,`") && beginsPart && !opens(previous)) {
    return { problem: { code: "comma_missing", span: span(at - 1), details: {} } };
  }
  return undefined;
}
