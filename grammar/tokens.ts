import type { IToken, TokenType } from "chevrotain";
import { createToken, Lexer } from "./chevrotain.ts";
import { endOf } from "./locator.ts";

function symbol(name: string, text: string, ...categories: TokenType[]): TokenType {
  return createToken({ name, pattern: text, label: `\`${text}\``, categories });
}

/** A category, or a token that `scan` makes out of another. */
function derived(name: string, label: string, ...categories: TokenType[]): TokenType {
  return createToken({ name, pattern: Lexer.NA, label, categories });
}

function matching(name: string, pattern: RegExp, label = name): TokenType {
  return createToken({ name, pattern, label, line_breaks: false });
}

export const Word = derived("Word", "a name");
export const Keyword = derived("Keyword", "a keyword", Word);
export const Infix = derived("Infix", "an operator");
export const Prefix = derived("Prefix", "an operator");
export const Comparator = derived("Comparator", "a comparison such as `=` or `<`");
export const DirectiveWord = derived("DirectiveWord", "a directive");

export const Identifier = createToken({
  name: "Identifier",
  pattern: /[A-Za-z_?][\w?]*/,
  label: "a name",
  categories: [Word],
});
export const Wildcard = derived("Wildcard", "`_`");
export const Nil = derived("Nil", "`nil`", Keyword);
export const Truth = derived("Truth", "`true` or `false`", Keyword);
export const InfixWord = derived("InfixWord", "an operator", Keyword, Infix);
export const PrefixWord = derived("PrefixWord", "an operator", Keyword, Prefix);
export const Count = derived("Count", "`count`", Keyword);
export const Aggregator = derived("Aggregator", "an aggregate", Keyword);
export const Intrinsic = derived("Intrinsic", "a function", Keyword);
export const Cast = derived("Cast", "`as`", Keyword);
export const TextTest = derived("TextTest", "`contains` or `match`", Keyword);
export const Qualifier = derived("Qualifier", "a qualifier", Word);

export const Decl = derived("Decl", "`.decl`", DirectiveWord);
export const Type = derived("Type", "`.type`", DirectiveWord);
export const PrimitiveType = derived("PrimitiveType", "`.symbol_type`", DirectiveWord);
export const Functor = derived("Functor", "`.functor`", DirectiveWord);
export const InputOutput = derived("InputOutput", "`.output`", DirectiveWord);
export const Plan = derived("Plan", "`.plan`", DirectiveWord);
export const Pragma = derived("Pragma", "`.pragma`", DirectiveWord);
export const Once = derived("Once", "`.once`", DirectiveWord);
export const Directive = createToken({
  name: "Directive",
  pattern:
    /\.(?:decl|type|number_type|symbol_type|functor|input|output|printsize|plan|pragma|once|include|comp|init|override|lattice|limitsize)(?![\w?(])|#[ \t]*include(?![\w?])/,
  categories: [DirectiveWord],
});
export const Include = createToken({
  name: "Include",
  pattern: /(?:#[ \t]*|\.)include[ \t]*(?:"[^"\r\n]*"|<[^>\r\n]*>)/,
  line_breaks: false,
  categories: [DirectiveWord],
});

/** The index of the bracket that the one at `last` closes, within its rule. */
function openerOf(tokens: readonly IToken[], last: number): number {
  let depth = 0;
  for (let at = last; at >= 0 && !is(tokens[at], Stop, If); at -= 1) {
    if (is(tokens[at], CloseParen, CloseBracket)) depth += 1;
    if (is(tokens[at], OpenParen, OpenBracket) && --depth === 0) return at;
  }
  return -1;
}

/** Whether the last token ends something that has fields: a variable, a field or a functor's call. */
function endsOwner(tokens: readonly IToken[]): boolean {
  const last = tokens.at(-1);
  if (!is(last, CloseParen, CloseBracket)) return is(last, Identifier, Field);
  const opener = openerOf(tokens, tokens.length - 1);
  if (is(last, CloseBracket)) return is(tokens[opener - 1], Identifier, Field, CloseParen, CloseBracket);
  return is(tokens[opener - 2], At);
}

/** `.name` hard against its owner. Before `(` the dot ends a rule, and the name begins the next. */
function matchField(text: string, offset: number, earlier: IToken[]): [string] | null {
  const owner = earlier.at(-1);
  if (owner === undefined || endOf(owner) !== offset) return null;
  const field = /\.[A-Za-z_?][\w?]*(?![\w?]|\s*\()/y;
  field.lastIndex = offset;
  const found = field.exec(text);
  return found && endsOwner(earlier) ? [found[0]] : null;
}

export const Field: TokenType = createToken({
  name: "Field",
  pattern: matchField,
  start_chars_hint: ["."],
  line_breaks: false,
});

// Each of these takes in its broken forms too, so that `scan` can name the fault and read on.
export const Text = matching("Text", /"[^"\\\r\n]*(?:\\[^\r\n]?[^"\\\r\n]*)*"?/, "a string");
export const Numeral = matching("Numeral", /\d+(?:\.\d+)*(?:[eE][+-]\d)?\w*/, "a number");
export const LineComment = matching("LineComment", /\/\/[^\r\n]*/);
export const BlockComment = matching("BlockComment", /\/\*[\s\S]*?\*\//);
export const OpenComment = matching("OpenComment", /\/\*[\s\S]*/);
export const CurlyText = matching("CurlyText", /[“”„«][^“”»"\r\n]*[“”»"]?|[‘’][^‘’'\r\n]*[‘’']?/);
export const Fence = matching("Fence", /```+\w*/);
export const SingleText = matching("SingleText", /'[^'\r\n]*'|`[^`\r\n]*`/);
export const HashLine = matching("HashLine", /#(?:\\\r?\n|[^\r\n])*/);
export const Foreign = matching("Foreign", /&&?|\|\||<>|=<|=>|===|!==|\\\+|\\=|:=|[~¬≠≤≥−–]/);
export const Stray = matching("Stray", /[\uD800-\uDBFF][\uDC00-\uDFFF]|[\0-\uFFFF]/);
/** Stands where a fault has been reported already. No rule accepts it. */
export const Broken = derived("Broken", "an error");

export const If = symbol("If", ":-");
export const Subtype = symbol("Subtype", "<:");
export const Comparison = createToken({
  name: "Comparison",
  pattern: /[=!<>]=|[<>]/,
  categories: [Comparator],
});
export const Equals = symbol("Equals", "=", Comparator);
export const Minus = symbol("Minus", "-", Infix, Prefix);
export const Arithmetic = createToken({ name: "Arithmetic", pattern: /[+*/%]/, categories: [Infix] });
export const Caret = symbol("Caret", "^");
export const Bang = symbol("Bang", "!");
export const Stop = symbol("Stop", ".");
export const Comma = symbol("Comma", ",");
export const Semicolon = symbol("Semicolon", ";");
export const Colon = symbol("Colon", ":");
export const Pipe = symbol("Pipe", "|");
export const At = symbol("At", "@");
export const Dollar = symbol("Dollar", "$");
export const OpenParen = symbol("OpenParen", "(");
export const CloseParen = symbol("CloseParen", ")");
export const OpenBracket = symbol("OpenBracket", "[");
export const CloseBracket = symbol("CloseBracket", "]");
export const OpenBrace = symbol("OpenBrace", "{");
export const CloseBrace = symbol("CloseBrace", "}");
/** A `(` round conditions, where `OpenParen` is one round terms. */
export const OpenGroup = derived("OpenGroup", "`(`");

const Space = createToken({ name: "Space", pattern: /[ \t\r\n\f\v]+/, group: Lexer.SKIPPED });

/** The first pattern that matches wins. */
export const vocabulary: TokenType[] = [
  [Space, Identifier, Text, Numeral, LineComment, BlockComment, OpenComment, Field, Include, Directive],
  [CurlyText, Fence, SingleText, HashLine, Foreign],
  [If, Subtype, Comparison, Equals, Minus, Arithmetic, Caret, Bang],
  [Stop, Comma, Semicolon, Colon, Pipe, At, Dollar],
  [OpenParen, CloseParen, OpenBracket, CloseBracket, OpenBrace, CloseBrace, Stray],
  [Word, Keyword, Infix, Prefix, Comparator, DirectiveWord, Broken, OpenGroup],
  [Wildcard, Nil, Truth, InfixWord, PrefixWord, Count, Aggregator, Intrinsic, Cast, TextTest, Qualifier],
  [Decl, Type, PrimitiveType, Functor, InputOutput, Plan, Pragma, Once],
].flat();

export function is(token: IToken | undefined, ...types: TokenType[]): boolean {
  if (token === undefined) return false;
  return types.some((type) => token.tokenType === type || type.categoryMatchesMap?.[token.tokenTypeIdx]);
}

export function retype(token: IToken, type: TokenType): void {
  token.tokenType = type;
  token.tokenTypeIdx = type.tokenTypeIdx ?? 0;
}
