// Habits from other languages, which explain an unexpected token.
import { closes } from "../brackets.ts";
import type { Habit } from "../problem.ts";
import * as t from "../tokens.ts";
import { beginsLine } from "./recovery.ts";
import { openBrackets, type Scene } from "./scene.ts";

type Sign = (scene: Scene) => boolean;

/** The token `back` places before the `(` that the previous token closes. */
function beforeCall({ tokens, start, at, previous }: Scene, back: number): Scene["token"] {
  const open = t.is(previous, t.CloseParen) ? openBrackets(tokens, start, at - 1).at(-1) : undefined;
  return open === undefined ? undefined : tokens[open - back];
}

const wantsComparison: Sign = ({ expected }) => expected.includes("a comparison");
const afterCondition: Sign = ({ expected }) => /^`,`(, `;`| or `}`)/.test(expected);
const beginsItem: Sign = ({ start, at }) => start === at;
const afterFirstWord: Sign = ({ start, at, expected }) => at === start + 1 && expected === "`(`";

/** The first that fits is given. */
const signs: readonly (readonly [Habit, Sign])[] = [
  ["bare annotation", (scene) => beginsItem(scene) && t.is(scene.token, t.At)],
  ["negated head", (scene) => beginsItem(scene) && t.is(scene.token, t.Bang)],
  ["stop after declaration", (scene) => beginsItem(scene) && t.is(scene.token, t.Stop)],
  ["constant", (scene) => afterFirstWord(scene) && t.is(scene.token, t.Equals)],
  ["bare directive", (scene) => afterFirstWord(scene) && t.is(scene.token, t.Word, t.Text)],
  ["bare relation", (scene) => afterFirstWord(scene) && t.is(scene.token, t.If, t.Stop)],
  ["implication", ({ expected, token }) => expected.startsWith("`:-`") && t.is(token, t.Minus, t.Equals)],
  ["joined facts", ({ expected, token }) => expected === "`:-`" && t.is(token, t.Stop)],
  ["untyped column", ({ expected }) => expected === "`:` and a type"],
  ["aggregate", ({ previous }) => t.is(previous, t.Count, t.Aggregator)],
  ["named fields", ({ tokens, at, token }) => t.is(token, t.OpenBrace) && t.is(tokens[at - 2], t.Dollar)],
  ["subscript", ({ expected }) => expected === "`]`"],
  [
    "subscript",
    ({ tokens, at, previous }) =>
      t.is(previous, t.OpenBracket) && t.is(tokens[at - 2], t.Identifier, t.Field),
  ],
  ["membership", ({ token }) => token?.image.toLowerCase() === "in"],
  ["membership", ({ token, expected }) => t.is(token, t.Semicolon) && expected === "`)`"],
  ["regex literal", ({ token, previous }) => token?.image === "/" && t.is(previous, t.OpenParen)],
  ["number", ({ token, next }) => t.is(token, t.Stop) && t.is(next, t.Numeral)],
  ["number", ({ token, previous }) => t.is(previous, t.Dollar) && t.is(token, t.Numeral)],
  ["number", (scene) => wantsComparison(scene) && /^\d{3}\b/.test(scene.previous?.image ?? "")],
  [
    "method",
    (scene) =>
      wantsComparison(scene) &&
      t.is(scene.token, t.Stop) &&
      t.is(scene.next, t.Word) &&
      !beginsLine(scene, scene.at + 1),
  ],
  ["bare functor", (scene) => wantsComparison(scene) && t.is(beforeCall(scene, 2), t.At)],
  ["bare relation", ({ expected }) => expected === "`(` or a comparison"],
  ["compared test", (scene) => t.is(scene.token, t.Comparator) && t.is(beforeCall(scene, 1), t.TextTest)],
  ["chained comparison", (scene) => afterCondition(scene) && t.is(scene.token, t.Comparator)],
  [
    "surplus bracket",
    ({ tokens, start, at, token }) => closes(token) && openBrackets(tokens, start, at).length === 0,
  ],
];

export function habitBehind(scene: Scene): Habit | undefined {
  return signs.find(([, fits]) => fits(scene))?.[0];
}
