import type { Span } from "../../grammar/tree.ts";
import type { Program, Relation, Rule } from "../core/program.ts";

/** Text in a policy, with the condition or fact that holds it. */
export interface Written {
  readonly text: string;
  readonly span: Span;
}

/** Computes something of each relation from its rules, once. Within a recursion it is `unknown`. */
export function perRelation<Summary>(
  program: Program,
  unknown: Summary,
  summarise: (rules: readonly Rule[]) => Summary,
): (relation: Relation) => Summary {
  const rules = new Map<Relation, Rule[]>(program.relations.map((relation) => [relation, []]));
  for (const rule of program.rules) rules.get(rule.relation)?.push(rule);
  const summaries = new Map<Relation, Summary>();
  return (relation) => {
    if (!summaries.has(relation)) {
      summaries.set(relation, unknown);
      summaries.set(relation, summarise(rules.get(relation) ?? []));
    }
    return summaries.get(relation) ?? unknown;
  };
}

/** For each column of a relation such as `Sensitive("pay").`, every text that it can hold, if they are listed. */
export type ListedTexts = (relation: Relation) => readonly (readonly Written[] | undefined)[];

export function listedTexts(program: Program): ListedTexts {
  return perRelation(program, [], (rules) =>
    (rules[0]?.head ?? []).map((_, column) => {
      const texts = rules.flatMap(({ head, source }) => {
        const term = head[column];
        return term?.kind === "constant" && typeof term.value === "string"
          ? [{ text: term.value, span: source.span }]
          : [];
      });
      return texts.length === rules.length ? texts : undefined;
    }),
  );
}
