// Generates policies that parse, with comments and white space between any two tokens.
import fc from "fast-check";

type Tokens = fc.Arbitrary<string[]>;

const word = (...words: string[]): Tokens => fc.constantFrom(...words).map((text) => [text]);
const sequence = (...parts: (Tokens | string)[]): Tokens =>
  fc.tuple(...parts.map((part) => (typeof part === "string" ? word(part) : part))).map((all) => all.flat());
const list = (element: Tokens, separator: string, minLength = 0): Tokens =>
  fc
    .array(element, { minLength, maxLength: 3 })
    .map((elements) => elements.flatMap((tokens, index) => (index > 0 ? [separator, ...tokens] : tokens)));

const name = word("A", "constructor", "__proto__", "counter", "input", "ARelationWithAParticularlyLongName");
const leaf = word(
  ...[
    "x",
    "class",
    "m.type",
    "a.b.c",
    "_",
    "nil",
    "1",
    "0x1e",
    "2u",
    "1.5",
    "$B",
    '""',
    '"a // b"',
    '"*/\\"\u2028"',
  ],
  '"a string that is long enough to push its line past the margin"',
);

const { atom, body } = fc.letrec<Record<string, string[]>>((tie) => {
  const depthIdentifier = "syntax";
  const args = sequence("(", list(tie("term"), ","), ")");
  return {
    atom: sequence(name, args),
    term: fc.oneof(
      { maxDepth: 4, depthIdentifier, depthSize: "small" },
      leaf,
      sequence(tie("term"), word("+", "-", "*", "/", "^", "band", "lor"), tie("term")),
      sequence(word("-", "bnot"), tie("term")),
      sequence("(", tie("term"), ")"),
      sequence(word("@f", "@match", "$B", "cat"), args),
      sequence("[", list(tie("term"), ","), "]"),
      sequence("min", "(", tie("term"), ",", tie("term"), ")"),
      sequence("as", "(", tie("term"), ",", name, ")"),
      sequence("count", ":", name, "(", ")"),
      sequence(word("sum", "max"), tie("term"), ":", "{", tie("body"), "}"),
    ),
    condition: fc.oneof(
      { maxDepth: 4, depthIdentifier, depthSize: "small" },
      sequence(name, "(", list(leaf, ","), ")"),
      tie("atom"),
      word("true"),
      sequence(tie("term"), word("=", "==", "!=", "<", ">="), tie("term")),
      sequence("!", tie("condition")),
      sequence("match", "(", tie("term"), ",", tie("term"), ")"),
      sequence("(", tie("body"), ")"),
    ),
    body: fc.oneof(list(tie("condition"), ",", 1), list(list(tie("condition"), ",", 1), ";", 1)),
  };
}) as Record<"atom" | "body", Tokens>;

const attributes = list(
  sequence(word("x", "count", "a_column_with_a_particularly_long_name"), ":", name),
  ",",
);
const item = fc.oneof(
  { arbitrary: sequence(list(atom, ",", 1), ":-", body, "."), weight: 5 },
  { arbitrary: sequence(atom, "."), weight: 2 },
  sequence(".decl", list(name, ",", 1), "(", attributes, ")", word("", "inline", "output")),
  sequence(".type", name, "=", list(sequence(name, "{", attributes, "}"), "|", 1)),
  sequence(".type", name, fc.oneof(sequence("=", "[", attributes, "]"), sequence("=", list(name, "|", 1)))),
  sequence(".functor", name, "(", attributes, ")", ":", name, word("", "stateful")),
  sequence(".output", name, "(", "IO", "=", "stdout", ")"),
  sequence(".plan", "1", ":", "(", "2", ",", "1", ")"),
  word('#include "a b.dl"', ".include <sasy/flow.dl>"),
);

const remarks = [
  " // c\n",
  "\n// @ask\n",
  "\n// @reason: r \n\n",
  " /* c */ ",
  "\n/* c\n  d */",
  " /* c */\n",
];
const gap = fc.oneof(
  { arbitrary: fc.constant(" "), weight: 20 },
  fc.constantFrom("\n", "\t", "\n\n\n"),
  fc.constantFrom(...remarks),
);
const itemGap = fc.constantFrom(" ", "\n", "\n\n", " /* c */ // @ask\n", ...remarks);

export const sources = fc
  .tuple(fc.array(fc.tuple(itemGap, item), { maxLength: 4 }), fc.array(gap, { minLength: 53, maxLength: 53 }))
  .map(([items, gaps]) =>
    items
      .map(
        ([before, tokens]) =>
          before + tokens.map((token, index) => (index > 0 ? gaps[index % 53] : "") + token).join(""),
      )
      .join(""),
  );
