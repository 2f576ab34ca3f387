import { atomsIn } from "../../core/components.ts";
import { groupBy } from "../../core/group-by.ts";
import type { Program, Relation } from "../../core/program.ts";

/** What more rows of a relation do to an action. */
export type Effect = "permits" | "forbids";

/** A relation may have both effects, or neither if no verdict depends on it. */
export function effectsOf({ rules, decisions }: Program): ReadonlyMap<Relation, ReadonlySet<Effect>> {
  const effects = new Map<Relation, Set<Effect>>();
  const rulesOf = groupBy(rules, (rule) => rule.relation);
  const pending: [Relation, Effect][] = decisions
    ? [
        [decisions.isAuthorized, "permits"],
        [decisions.denialReason, "forbids"],
      ]
    : [];
  for (const [relation, effect] of pending) {
    const known = effects.get(relation) ?? new Set();
    if (known.has(effect)) continue;
    effects.set(relation, known.add(effect));
    const opposite = effect === "permits" ? "forbids" : "permits";
    for (const atom of (rulesOf.get(relation) ?? []).flatMap((rule) => atomsIn(rule.body))) {
      pending.push([atom.relation, atom.negated ? opposite : effect]);
    }
  }
  return effects;
}
