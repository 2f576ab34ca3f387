// Puts declarations where a reader of the policy would look for them, each under the rules that it holds.
import type { Span } from "../../grammar/tree.ts";
import type { Program, SourceRule } from "../core/program.ts";
import { type Code, join, lines, quotation, remark } from "./code.ts";
import type { Declaration } from "./declarations.ts";

function isLibrary({ file }: SourceRule): boolean {
  return file.startsWith("sasy/");
}

function sourcesOf({ rules }: Program): SourceRule[] {
  return [...new Set(rules.map(({ source }) => source))];
}

/**
 * Functions follow the order of the policy's rules, then the library's. Constants keep theirs. A rule's
 * functions stand together under its text, after the function that gathers its relation's rules.
 */
export function laidOut(declarations: readonly Declaration[], program: Program): Declaration[] {
  // Lowering gives the helper of a condition a source of its own, with its rule's span.
  const sources = sourcesOf(program).sort((a, b) => Number(isLibrary(a)) - Number(isLibrary(b)));
  const ranks = new Map(sources.map(({ span }, place) => [span, place]));
  const rankOf = ({ kind, beside, sources: held, isPart }: Declaration): number => {
    const source = kind === "function" && (beside ?? held?.[0]);
    const rank = source ? ranks.get(source.span) : undefined;
    return rank === undefined ? -1 : 3 * rank + (beside ? 0 : isPart ? 2 : 1);
  };
  let quoted = new Set<Span>();
  let above: Span | undefined;
  return declarations
    .toSorted((a, b) => rankOf(a) - rankOf(b))
    .map((declaration) => {
      const { kind, comment, way, sources: [own, ...folded] = [] } = declaration;
      if (!own) return declaration;
      if (kind === "constant") return { ...declaration, comment: citeFacts(own, folded) };
      const isFirst = own.span !== above;
      if (isFirst) quoted = new Set([own.span]);
      above = own.span;
      const others = [...new Set(folded)].filter(({ authored, span }) => authored && !quoted.has(span));
      for (const { span } of others) quoted.add(span);
      const citations = others.map((source) => cite("with", source));
      const role = comment ?? (!isFirst && remark`The same rule${way ?? ""}.`);
      return { ...declaration, comment: lines(isFirst && cite("At", own), role, ...citations) };
    });
}

function cite(preposition: "At" | "with", { file, span }: SourceRule): Code {
  return lines(remark`${preposition} ${file}:${span.line}`, quotation(span));
}

/** The rows of the other facts speak for themselves. */
function citeFacts(first: SourceRule, others: readonly SourceRule[]): Code {
  return lines(
    cite("At", first),
    others.some((other) => other !== first) && remark`and the relation's other facts.`,
  );
}

/** So that a reader who looks for a rule learns where it went. */
export function rulesWithoutCode(declarations: readonly Declaration[], program: Program): Code | undefined {
  const held = new Set(declarations.flatMap(({ sources }) => sources ?? []));
  const others = sourcesOf(program).filter(
    (source) => source.authored && !held.has(source) && !isLibrary(source),
  );
  if (others.length === 0) return undefined;
  const heading = remark`These rules need no code: the compiler settled them, or no decision reads them.`;
  return join([heading, ...others.map((source) => cite("At", source))], "\n");
}
