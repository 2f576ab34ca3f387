// Names the cause of a parse error, where the tokens round it show one.
import type { IToken } from "chevrotain";
import { closes, opens } from "./brackets.ts";
import { endOf } from "./locator.ts";
import type { Construct, SyntaxProblem } from "./problem.ts";
import { afterBrackets, beginsItem, beginsLine, type Fault, nextLine } from "./recovery.ts";
import * as t from "./tokens.ts";
import type { Span } from "./tree.ts";

export interface Diagnosis {
  /** Absent when the scanner has reported the cause. */
  readonly problem?: SyntaxProblem;
  /** The token to read on from, where the cause tells. */
  readonly resume?: number;
}

interface Scene extends Fault {
  readonly expected: string;
  /** Absent at the end of the file. */
  readonly token: IToken | undefined;
  readonly previous: IToken | undefined;
  readonly next: IToken | undefined;
  /** From one token to another, by index. */
  span(first: number, last?: number): Span;
}

type Cause = (scene: Scene) => Diagnosis | undefined;

const constructs: ReadonlyMap<string, Construct> = new Map([
  [".comp", "component"],
  [".init", "component"],
  [".override", "component"],
  [".lattice", "lattice"],
  [".limitsize", "limitsize"],
]);

const directives = [
  ".decl",
  ".type",
  ".functor",
  ".input",
  ".output",
  ".printsize",
  ".include",
  ".plan",
  ".pragma",
];

const foreignWords: ReadonlyMap<string, string> = new Map([
  ["and", ","],
  ["or", ";"],
  ["|", ";"],
  ["if", ":-"],
  ["is", "="],
  ["mod", "%"],
]);

function unsupported(construct: Construct, span: Span): SyntaxProblem {
  const text = span.file.text.slice(span.start, span.end);
  return { code: "construct_unsupported", span, details: { construct, text } };
}

function alreadyReported({ tokens, start, at, token, next }: Scene): Diagnosis | undefined {
  const startsWithName = at === start && t.is(token, t.Identifier) && t.is(next, t.Broken);
  return t.is(tokens[at], t.Broken) || startsWithName ? {} : undefined;
}

function unsupportedDirective(scene: Scene): Diagnosis | undefined {
  const { tokens, start, at, token, next, span } = scene;
  if (at !== start || token === undefined) return undefined;
  const construct = constructs.get(token.image);
  if (construct) {
    const hasBlock = token.image === ".comp" || token.image === ".lattice";
    const brace = hasBlock ? tokens.findIndex((later, index) => index > at && t.is(later, t.OpenBrace)) : -1;
    return {
      problem: unsupported(construct, span(at)),
      resume: brace < 0 ? nextLine(scene, at) : afterBrackets(tokens, brace),
    };
  }
  if (t.is(token, t.Directive)) {
    const details = { expected: 'a path such as `"rules.dl"` or `<sasy/NAME.dl>`', found: token.image };
    const line = nextLine(scene, at);
    if (line === at + 1 || !next)
      return { problem: { code: "token_unexpected", span: span(at), details }, resume: line };
    return {
      problem: { code: "token_unexpected", span: span(at + 1), details: { ...details, found: next.image } },
      resume: line,
    };
  }
  if (token.image === "eqrel" && !t.is(next, t.OpenParen)) return { problem: unsupported("eqrel", span(at)) };
  if (token.image === "choice" && next?.image === "-")
    return { problem: unsupported("choice-domain", span(at, at + 2)) };
  if (t.is(token, t.Stop) && next && t.is(next, t.Word) && next.startOffset === endOf(token)) {
    const details = { name: `.${next.image}`, known: directives };
    return { problem: { code: "directive_unknown", span: span(at, at + 1), details } };
  }
  if (token.image === "%" || (token.image === "-" && next?.image === "-")) {
    const details = { marker: token.image === "%" ? "%" : "--" };
    return { problem: { code: "comment_foreign", span: span(at), details }, resume: nextLine(scene, at) };
  }
  return undefined;
}

function unsupportedInRule({ at, token, previous, next, expected, span }: Scene): Diagnosis | undefined {
  if (token?.image === "<=" && expected.startsWith("`:-`"))
    return { problem: unsupported("subsumption", span(at)) };
  if (t.is(previous, t.Dollar) && !t.is(token, t.Word))
    return { problem: unsupported("autoinc", span(at - 1)) };
  if (token?.image === "<" && next?.image === ">")
    return { problem: unsupported("lattice", span(at, at + 1)) };
  return undefined;
}

/** `f(x)` where a value should stand, or compared with one. */
function bareCall({ tokens, start, at, token, previous, expected, span }: Scene): Diagnosis | undefined {
  let index = -1;
  if (t.is(token, t.OpenParen) && t.is(previous, t.Identifier) && !t.is(tokens[start], t.DirectiveWord))
    index = at - 1;
  else if (t.is(token, t.Comparator, t.Infix) && t.is(previous, t.CloseParen) && expected.includes("`;`")) {
    index = (openBrackets(tokens, start, at - 1).at(-1) ?? 0) - 1;
  }
  const callee = tokens[index];
  if (!callee || !t.is(callee, t.Identifier) || t.is(tokens[index - 1], t.At, t.Dollar)) return undefined;
  if (token?.image === "%") return undefined;
  const name = callee.image;
  if (name === "ord" || name === "autoinc") return { problem: unsupported(name, span(index)) };
  return { problem: { code: "functor_unmarked", span: span(index), details: { name } } };
}

function foreignWord({ start, at, token, next, expected, span }: Scene): Diagnosis | undefined {
  if (at === start || !token) return undefined;
  const arrow =
    expected.startsWith("`:-`") && (token.image === ":" || (token.image === "<" && next?.image === "-"));
  const found = arrow && token.image === "<" ? "<-" : token.image;
  const replacement = arrow ? ":-" : foreignWords.get(found.toLowerCase());
  if (replacement === undefined || (found === "|" && !expected.includes("`;`"))) return undefined;
  const where = span(at, found === "<-" ? at + 1 : at);
  return { problem: { code: "operator_foreign", span: where, details: { found, replacement } } };
}

function reservedWord({
  tokens,
  start,
  at,
  token,
  previous,
  next,
  expected,
  span,
}: Scene): Diagnosis | undefined {
  const endsTerm = (after: IToken | undefined): boolean =>
    closes(after) || t.is(after, t.Comma, t.Semicolon, t.Stop, t.Comparator, t.Infix, t.Field);
  const namesRelation = at === start || t.is(tokens[start], t.DirectiveWord);
  let index = -1;
  if (t.is(previous, t.Count, t.Aggregator, t.PrefixWord) && endsTerm(token)) index = at - 1;
  else if (t.is(token, t.InfixWord) && endsTerm(next)) index = at;
  else if (t.is(token, t.Keyword) && namesRelation && (expected.includes("name") || t.is(next, t.OpenParen)))
    index = at;
  const word = tokens[index]?.image;
  return word ? { problem: { code: "word_reserved", span: span(index), details: { word } } } : undefined;
}

/** The indexes of the brackets that are open at `at`, outermost first. */
function openBrackets(tokens: readonly IToken[], start: number, at: number): number[] {
  const open: number[] = [];
  for (let index = start; index < at; index += 1) {
    if (opens(tokens[index])) open.push(index);
    else if (closes(tokens[index])) open.pop();
  }
  return open;
}

function unclosedBracket(scene: Scene): Diagnosis | undefined {
  const { tokens, start, at, token, span } = scene;
  const index = openBrackets(tokens, start, at).at(-1);
  const ended =
    t.is(token, t.If) || (t.is(token, t.Stop) && beginsLine(scene, at + 1)) || beginsItem(scene, at);
  if (index === undefined || !ended) return undefined;
  const open = tokens[index]?.image ?? "(";
  const close = ")]}".charAt("([{".indexOf(open));
  return { problem: { code: "bracket_unclosed", span: span(index), details: { open, close } } };
}

function punctuation(scene: Scene): Diagnosis | undefined {
  const { tokens, start, at, token, previous, expected, span } = scene;
  const stopAfter = (index: number): Diagnosis => ({
    problem: { code: "full_stop_missing", span: span(index), details: {} },
    resume: index + 1,
  });
  if (
    expected === "`:-`" &&
    t.is(token, t.Stop) &&
    t.is(tokens[start - 1], t.Stop) &&
    span(start).column > 1
  ) {
    return { problem: { code: "full_stop_early", span: span(start - 1), details: {} } };
  }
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

const causes: readonly Cause[] = [
  alreadyReported,
  unsupportedDirective,
  unsupportedInRule,
  bareCall,
  foreignWord,
  reservedWord,
  unclosedBracket,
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
  return {
    problem: {
      code: "token_unexpected",
      span: span(at),
      details: { expected, ...(token && { found: token.image }) },
    },
  };
}
