// Subtypes are names for one primitive type. All that is checked is that two unrelated ones are not mixed up.
import type { Atom } from "../../../grammar/tree.ts";
import { subtypeMismatch } from "../../diagnostics/catalogue/types.ts";
import type { Context } from "../context.ts";
import type { Clause } from "../rules/clause.ts";

/** Each variable of the positive atoms and the head must be able to hold a value of all its columns' types. */
export function checkSubtypes(
  { conjuncts, head, rule }: Clause,
  { relations, types, findings }: Context,
): void {
  const atoms = conjuncts.flatMap((conjunct): Atom | [] =>
    conjunct.kind === "atom" && !conjunct.negated ? conjunct.atom : [],
  );
  const uses = new Map<string, Map<string, string>>();
  for (const { relation, args } of [...atoms, head]) {
    const typeNames = relations.find(relation.text, rule.layer)?.typeNames;
    if (typeNames?.length !== args.length) continue;
    for (const [index, type] of typeNames.entries()) {
      const argument = args[index];
      if (argument?.kind !== "variable") continue;
      const { name, span } = argument;
      const relationsByType = uses.get(name) ?? new Map<string, string>();
      uses.set(name, relationsByType);
      const clash = [...relationsByType].find(([other]) => types.hierarchy.areUnrelated(type, other));
      if (clash) {
        const [otherType, otherRelation] = clash;
        findings.report(
          subtypeMismatch.at(span, { name, type, relation: relation.text, otherType, otherRelation }),
        );
      } else relationsByType.set(type, relation.text);
    }
  }
}
