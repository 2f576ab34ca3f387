import type { Construct, SyntaxCode, SyntaxDetails } from "../../../grammar/problem.ts";
import { defineError, type Entry, type Wording } from "../entry.ts";
import { habitAdvice } from "../habits.ts";
import { nearest } from "../nearest.ts";

function define<Code extends SyntaxCode>(
  code: Code,
  explanation: string,
  wording: (details: SyntaxDetails[Code]) => Wording,
): Entry<SyntaxDetails[Code]> {
  return defineError({ code, explanation, wording });
}

function quoted(text: string): string {
  return `\`${text.length > 40 ? `${text.slice(0, 40)}…` : text}\``;
}

export const bracketUnclosed = define(
  "bracket_unclosed",
  "A rule or a declaration ends while one of its brackets is open.",
  ({ open, close }) => ({
    message: `this \`${open}\` is never closed`,
    help: `add the missing \`${close}\``,
  }),
);

export const characterInvisible = define(
  "character_invisible",
  "A no-break space or another invisible character stands outside a string. They come with text pasted from a page or a document.",
  ({ codePoint, space }) =>
    space
      ? {
          message: `${codePoint} is a non-breaking or other special space`,
          help: "replace it with an ordinary space",
        }
      : { message: `${codePoint} is an invisible character`, help: "delete it" },
);

export const characterUnexpected = define(
  "character_unexpected",
  "A character that the language does not use stands outside a string or a comment.",
  ({ character, codePoint }) => ({
    message: `unexpected character \`${character}\` (${codePoint})`,
    help: "names are made of A-Z, a-z, digits, `_` and `?`; other text goes in double quotes",
  }),
);

export const codeFence = define(
  "code_fence",
  "A line of three backticks was copied from Markdown together with the policy.",
  () => ({ message: "this is a Markdown code fence", help: "delete the line" }),
);

export const commaMissing = define(
  "comma_missing",
  "Two conditions, arguments or columns follow one another with nothing between them.",
  () => ({ message: "a comma is missing after this", help: "add `,`" }),
);

export const commentForeign = define(
  "comment_foreign",
  "A comment is written as in another language, with `#`, `%` or `--`.",
  ({ marker }) => ({ message: `\`${marker}\` does not begin a comment`, help: "begin a comment with `//`" }),
);

export const commentUnterminated = define(
  "comment_unterminated",
  "A block comment runs to the end of the file, and would hide every rule after it.",
  () => ({ message: "this comment is never closed", help: "end it with `*/`" }),
);

const constructs: Record<Construct, readonly [subject: string | undefined, help: string]> = {
  component: ["components", "write the rules at the top level, and share them with `#include`"],
  "choice-domain": [undefined, "choose one row with a `min` or `max` aggregate"],
  eqrel: [undefined, "write rules for reflexivity, symmetry and transitivity"],
  subsumption: ["subsumption rules", "keep the best rows with `min`, `max` or a negation"],
  lattice: ["lattices", "combine the values with an aggregate"],
  autoinc: ["`autoinc` counters", "identify a row by its own values, or by a message's ID"],
  ord: [undefined, "compare the symbols themselves; they order by code point"],
  limitsize: [undefined, "bound the recursion with a comparison"],
  preprocessor: [
    "preprocessor lines other than `#include`",
    "state a constant as a fact, such as `Limit(100).`",
  ],
};

export const constructUnsupported = define(
  "construct_unsupported",
  "The policy uses a part of Soufflé that sasy leaves out: components, `choice-domain`, `eqrel`, subsumption, lattices, `autoinc`, `ord`, `.limitsize`, or a preprocessor line other than `#include`.",
  ({ construct, text }) => {
    const [subject, help] = constructs[construct];
    const message = subject
      ? `${subject} are not supported (${quoted(text)})`
      : `${quoted(text)} is not supported`;
    return { message, help };
  },
);

export const directiveUnknown = define(
  "directive_unknown",
  "A word that begins with `.` is not a directive, such as `.decl` or `.type`.",
  ({ name, known }) => {
    const meant = nearest(name, known) ?? known.find((directive) => name.startsWith(directive));
    return {
      message: `unknown directive ${quoted(name)}`,
      help: meant ? `did you mean \`${meant}\`?` : `the directives are ${known.map(quoted).join(", ")}`,
    };
  },
);

export const encodingInvalid = define(
  "encoding_invalid",
  "A rule or an annotation holds bytes that are not UTF-8 (or U+FFFD, which stands for them). A string read that way would never match the text that was meant.",
  () => ({
    message: "this text is not valid UTF-8",
    help: "save the file as UTF-8, and check this character",
  }),
);

export const encodingUtf16 = define(
  "encoding_utf16",
  "The file was saved as UTF-16, as Windows PowerShell's `>` does.",
  () => ({ message: "this file is encoded as UTF-16", help: "save it as UTF-8" }),
);

export const escapeUnknown = define(
  "escape_unknown",
  "A string holds a backslash that begins none of the escapes `\\\"` `\\'` `\\\\` `\\a` `\\b` `\\f` `\\n` `\\r` `\\t` `\\v`.",
  ({ sequence }) => ({
    message: `unknown escape \`${sequence}\` in a string`,
    help: /[uUx]/.test(sequence)
      ? "type the character itself, or write `\\\\` for a backslash"
      : `for a backslash, as in a pattern or a path, write \`\\${sequence}\``,
  }),
);

export const fullStopEarly = define(
  "full_stop_early",
  "A full stop ends a rule, and more conditions follow it.",
  () => ({ message: "this full stop ends the rule before its last conditions", help: "write `,` here" }),
);

export const fullStopMissing = define("full_stop_missing", "A rule or a fact does not end with `.`.", () => ({
  message: "the full stop at the end of this rule is missing",
  help: "end every rule and fact with `.`",
}));

export const functorUnmarked = define(
  "functor_unmarked",
  "A name with arguments stands where a value should. A functor needs `@`, a branch needs `$`, and a relation has no value.",
  ({ name }) => ({
    message: `${quoted(`${name}(…)`)} is used as a value`,
    help: /^[A-Z]/.test(name)
      ? `write ${quoted(`$${name}`)} for a branch of a type; a relation is a condition of its own, with a variable for the column that you want`
      : /^(len|length|size)$/.test(name)
        ? "the length of text is `strlen(…)`, and that of a JSON array `@json_array_len(…)`"
        : `a functor is called with \`@\`: ${quoted(`@${name}(…)`)}`,
  }),
);

export const negationWord = define("negation_word", "Negation is written as a word.", () => ({
  message: "negation is written `!`, not `not`",
  help: "replace `not` with `!`, as in `!Approved(x)`",
}));

export const nestingTooDeep = define(
  "nesting_too_deep",
  "Brackets, negations or operators are nested past the [limit](language.md#limits).",
  ({ limit }) => ({
    message: `this is nested deeper than the limit of ${limit} levels`,
    help: "name the inner parts with variables or with relations of their own",
  }),
);

export const numberMalformed = define(
  "number_malformed",
  "Something begins with a digit but is not a valid number.",
  ({ text }) => ({
    message: `${quoted(text)} is not a number`,
    help: "numbers look like `1000`, `1000u`, `0xFF`, `0b101` or `2.5`; other text goes in double quotes",
  }),
);

export const operatorForeign = define(
  "operator_foreign",
  "An operator is written as in another language, such as `&&`, `or` or `<>`, or as a typographic sign.",
  ({ found, replacement }) => ({
    message: `\`${found}\` is not an operator here`,
    help: `write \`${replacement}\``,
  }),
);

export const quoteCurly = define(
  "quote_curly",
  "A string has the curly quotes that word processors and chat programs put in.",
  () => ({ message: "curly quotes do not make a string", help: 'use straight double quotes: `"`' }),
);

export const quoteSingle = define("quote_single", "A string is in single quotes or backticks.", () => ({
  message: "single quotes and backticks do not make a string",
  help: 'use double quotes: `"`',
}));

export const ruleTooLong = define(
  "rule_too_long",
  "One rule chains more conditions, or more operators, than the [limit](language.md#limits).",
  ({ limit, unit }) => ({
    message: `this rule chains more ${unit} than the limit of ${limit}`,
    help: "split it into several relations, or state a long list as facts",
  }),
);

export const sourceTooLarge = define(
  "source_too_large",
  "A file is longer than the [limit](language.md#limits).",
  ({ limit }) => ({
    message: `this file is larger than the limit of ${limit.toLocaleString("en")} characters`,
    help: "give large tables to the session as metadata",
  }),
);

export const stringUnterminated = define(
  "string_unterminated",
  "A string has no closing quote on its line.",
  () => ({
    message: "this string is never closed",
    help: 'end it with `"` on the same line; inside it write `\\n` for a line break, `\\"` for a quote and `\\\\` for a backslash',
  }),
);

export const syntaxErrorsTooMany = define(
  "syntax_errors_too_many",
  "The file has so many syntax errors that the rest are left out.",
  ({ limit }) => ({
    message: `stopped here, after ${limit} syntax errors`,
    help: "check that this file is a policy",
  }),
);

export const tokenUnexpected = define(
  "token_unexpected",
  "The text breaks the grammar, and no other code names the cause. Where it looks like a habit from another language, the help gives the form to use.",
  ({ expected, found, habit }) => ({
    message: `expected ${expected}, found ${found === undefined ? "the end of the file" : quoted(found)}`,
    help: habit && habitAdvice[habit],
  }),
);

export const wordReserved = define(
  "word_reserved",
  "A keyword such as `count`, `sum`, `min` or `max` is used as the name of a variable, a relation or a type.",
  ({ word }) => ({
    message: `\`${word}\` is a keyword, and cannot be a name`,
    help: `choose another name, such as \`${word}_value\``,
  }),
);
