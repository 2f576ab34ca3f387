// What a policy needs of the program that runs it.
import type { RuleLocation } from "../runtime/decision.ts";
import { atomsIn } from "./core/components.ts";
import { constantIn } from "./core/literals.ts";
import type { Program, Relation, Rule } from "./core/program.ts";

/** By the name of a built-in relation, the first rule that uses it. */
type Places = Readonly<Record<string, RuleLocation>>;

export interface PolicyUses {
  /** The functors that the application must supply. */
  readonly functors: readonly string[];
  /** The built-in relations that its rules, or a library's, read on the way to a decision. */
  readonly reads: Places;
  /** The built-in relations that it adds rules to. */
  readonly derives: Places;
}

export function usesOf(program: Program): PolicyUses {
  const deciding = decidingRelations(program);
  const reads: Record<string, RuleLocation> = {};
  const derives: Record<string, RuleLocation> = {};
  for (const { relation, body, source } of program.rules.filter((rule) => rule.source.authored)) {
    const place = { file: source.file, line: source.span.line };
    if (relation.origin === "prelude") derives[relation.name] ??= place;
    for (const atom of deciding.has(relation) ? atomsIn(body) : []) {
      if (atom.relation.origin === "prelude") reads[atom.relation.name] ??= place;
    }
  }
  return { functors: program.functors.map(({ name }) => name), reads, derives };
}

function decidingRelations({ rules, decisions }: Program): Set<Relation> {
  const rulesOf = new Map<Relation, Rule[]>();
  for (const rule of rules)
    rulesOf
      .set(rule.relation, rulesOf.get(rule.relation) ?? [])
      .get(rule.relation)
      ?.push(rule);
  const deciding = new Set<Relation>(Object.values(decisions ?? {}));
  for (const relation of deciding) {
    for (const { body } of rulesOf.get(relation) ?? [])
      for (const atom of atomsIn(body)) deciding.add(atom.relation);
  }
  return deciding;
}

/** The names of the actions' or the session's facts that the rules read, or nothing if some rule reads facts of any name. */
export function factsReadBy(
  { rules }: Program,
  of: "ActionMetadata" | "PolicyMetadata",
): string[] | undefined {
  const names = rules.flatMap(({ body }) =>
    atomsIn(body)
      .filter(({ relation }) => relation.supplied === of)
      .map(({ args }) => constantIn(body, args[of === "ActionMetadata" ? 1 : 0])),
  );
  return names.every((name) => typeof name === "string") ? [...new Set(names)].sort() : undefined;
}
