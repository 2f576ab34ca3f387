import type { RelationSymbol, Relations } from "../declarations/relations.ts";
import type { Clause } from "./clause.ts";
import { dependenciesOf } from "./dependencies.ts";

const gates = [
  ["CurrentDependsPolicyRelevant", "CurrentDepends"],
  ["ReachableFromPolicyRelevant", "ReachableFrom"],
] as const;

/** Keeps the prelude's fact for a gate only if the policy has no rule for the gate and reads what it gates. */
export function settleGates(clauses: readonly Clause[], relations: Relations): Clause[] {
  const prelude = clauses.filter(({ rule }) => rule.layer === "prelude");
  const authored = clauses.filter(({ rule }) => rule.layer !== "prelude");
  const read = new Set<RelationSymbol>(relations.outputs);
  const readBy = (clause: Clause): void => {
    for (const { on } of dependenciesOf(clause, relations)) read.add(on);
  };
  authored.forEach(readBy);
  for (const relation of read) {
    if (relation.builtIn) prelude.filter((clause) => clause.relation === relation).forEach(readBy);
  }

  const holdsByDefault = new Map(
    gates.map(([gateName, gatedName]) => {
      const [gate, gated] = [relations.builtIn(gateName), relations.builtIn(gatedName)];
      return [
        gate,
        gated !== undefined && read.has(gated) && !authored.some(({ relation }) => relation === gate),
      ];
    }),
  );
  // Beside the fact, a gate's other rule in the prelude would add nothing.
  const kept = prelude.filter(({ relation, rule }) => {
    const holds = holdsByDefault.get(relation);
    return holds === undefined || holds === (rule.item.body === undefined);
  });
  return [...kept, ...authored];
}
