// Puts declarations where a reader of the policy would look for them, each under the rules that it holds.
import type { Program, SourceRule } from "../core/program.ts";
import { type Code, join, lines, quotation, remark } from "./code.ts";
import type { Declaration } from "./declarations.ts";

/** Past this many facts in one table, the rows speak for themselves. */
const MOST_QUOTED_FACTS = 20;

function isLibrary({ file }: SourceRule): boolean {
  return file.startsWith("sasy/");
}

function sourcesOf({ rules }: Program): SourceRule[] {
  return [...new Set(rules.map(({ source }) => source))];
}

/** Functions follow the order of the policy's rules, then the library's. Constants keep theirs. */
export function laidOut(declarations: readonly Declaration[], program: Program): Declaration[] {
  const sources = sourcesOf(program).sort((a, b) => Number(isLibrary(a)) - Number(isLibrary(b)));
  const ranks = new Map(sources.map((source, place) => [source, place]));
  const rankOf = ({ kind, beside, sources: held }: Declaration): number => {
    const source = kind === "function" && (beside ?? held?.[0]);
    return source ? (ranks.get(source) ?? -1) : -1;
  };
  const quoted = new Set<SourceRule>();
  return declarations
    .toSorted((a, b) => rankOf(a) - rankOf(b))
    .map((declaration) => {
      const shown = shownRules(declaration);
      if (shown.length === 0) return declaration;
      const citations = shown.map((source, place) => cite(source, place > 0, quoted));
      return { ...declaration, comment: lines(...citations, declaration.comment) };
    });
}

/** The first rule, and those of the author's that were folded into it. */
function shownRules({ kind, sources = [] }: Declaration): SourceRule[] {
  const shown = [...new Set(sources)].filter(({ authored }, place) => authored || place === 0);
  return kind === "constant" && shown.length > MOST_QUOTED_FACTS ? shown.slice(0, 1) : shown;
}

/** A rule's text stands once, however many functions it became. */
function cite(source: SourceRule, isFolded: boolean, quoted: Set<SourceRule>): Code {
  const { file, span } = source;
  const place = remark`${isFolded ? "with" : "At"} ${file}:${span.line}`;
  if (quoted.has(source)) return place;
  quoted.add(source);
  return lines(place, quotation(span.file.text.slice(span.start, span.end)));
}

/** So that a reader who looks for a rule learns where it went. */
export function rulesWithoutCode(declarations: readonly Declaration[], program: Program): Code | undefined {
  const held = new Set(declarations.flatMap(({ sources }) => sources ?? []));
  const others = sourcesOf(program).filter(
    (source) => source.authored && !held.has(source) && !isLibrary(source),
  );
  if (others.length === 0) return undefined;
  const heading = remark`These rules need no code: the compiler settled them, or no decision reads them.`;
  return join([heading, ...others.map((source) => cite(source, false, new Set()))], "\n");
}
