import { endOf } from "../locator.ts";
import type { Construct } from "../problem.ts";
import * as t from "../tokens.ts";
import { afterBrackets, nextLine } from "./recovery.ts";
import { type Diagnosis, type Scene, unsupported } from "./scene.ts";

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

/** A declaration ends before a qualifier that it does not know, which then seems to begin a rule. */
export function unsupportedQualifier({ start, at, token, previous, span }: Scene): Diagnosis | undefined {
  if (at !== start + 1) return undefined;
  if (previous?.image === "eqrel") return { problem: unsupported("eqrel", span(start)) };
  const isChoice = previous?.image === "choice" && token?.image === "-";
  return isChoice ? { problem: unsupported("choice-domain", span(start, start + 2)) } : undefined;
}

export function unsupportedDirective(scene: Scene): Diagnosis | undefined {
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
    if (/^[“”„«‘’'`]/.test(next?.image ?? "")) return { resume: line };
    if (line === at + 1 || !next)
      return { problem: { code: "token_unexpected", span: span(at), details }, resume: line };
    return {
      problem: { code: "token_unexpected", span: span(at + 1), details: { ...details, found: next.image } },
      resume: line,
    };
  }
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

export function unsupportedInRule({ at, token, previous, expected, span }: Scene): Diagnosis | undefined {
  if (token?.image === "<=" && expected.startsWith("`:-`"))
    return { problem: unsupported("subsumption", span(at)) };
  if (t.is(previous, t.Dollar) && !t.is(token, t.Word, t.Numeral))
    return { problem: unsupported("autoinc", span(at - 1)) };
  return undefined;
}
