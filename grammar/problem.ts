import type { Span } from "./tree.ts";

type None = Record<never, never>;

/** What each kind of problem says about itself. The wording is in the compiler's catalogue. */
export interface SyntaxDetails {
  bracket_unclosed: { readonly open: string; readonly close: string };
  character_invisible: { readonly codePoint: string; readonly space: boolean };
  character_unexpected: { readonly character: string; readonly codePoint: string };
  code_fence: None;
  comma_missing: None;
  comment_foreign: { readonly marker: string };
  comment_unterminated: None;
  construct_unsupported: { readonly construct: Construct; readonly text: string };
  directive_unknown: { readonly name: string; readonly known: readonly string[] };
  encoding_invalid: None;
  encoding_utf16: None;
  escape_unknown: { readonly sequence: string };
  full_stop_early: None;
  full_stop_missing: None;
  functor_unmarked: { readonly name: string };
  negation_word: None;
  nesting_too_deep: { readonly limit: number };
  number_malformed: { readonly text: string };
  operator_foreign: { readonly found: string; readonly replacement: string };
  quote_curly: None;
  quote_single: None;
  rule_too_long: { readonly limit: number; readonly unit: "conditions" | "operators" };
  source_too_large: { readonly limit: number };
  string_unterminated: None;
  syntax_errors_too_many: { readonly limit: number };
  /** `found` is absent at the end of the file. */
  token_unexpected: { readonly expected: string; readonly found?: string; readonly habit?: Habit };
  word_reserved: { readonly word: string };
}

/** The parts of Soufflé that policies go without. */
export type Construct =
  | ("component" | "choice-domain" | "eqrel" | "subsumption" | "lattice")
  | ("autoinc" | "ord" | "limitsize" | "preprocessor");

/** What the author seems to have had in mind at an unexpected token. */
export type Habit =
  | ("bare annotation" | "bare directive" | "bare functor" | "bare relation" | "untyped column")
  | ("constant" | "implication" | "joined facts" | "negated head" | "stop after declaration")
  | ("aggregate" | "chained comparison" | "compared test" | "membership" | "surplus bracket")
  | ("method" | "named fields" | "number" | "regex literal" | "subscript");

export type SyntaxCode = keyof SyntaxDetails;

export type SyntaxProblem = {
  [Code in SyntaxCode]: { readonly code: Code; readonly span: Span; readonly details: SyntaxDetails[Code] };
}[SyntaxCode];
