// The parts of a plan, named as their author would know them.
import type { Goal, Predicate } from "../analysis/clause.ts";
import type { Key } from "./plan.ts";

export function nameOf({ name, written }: Predicate, negated = false): string {
  return `\`${negated ? "!" : ""}${written ?? name}\``;
}

export function byKeys({ columns }: Predicate, keys: readonly Key[]): string {
  return keys.length === 0 ? "" : ` by ${keys.map(({ column }) => columns[column]?.name).join(", ")}`;
}

/** The name of the functor that the goal calls, unless it is a mere operator. */
export function functorIn(goal: Goal): string | undefined {
  if (goal.kind !== "apply") return undefined;
  const { callee } = goal;
  if (callee.kind === "custom") return `@${callee.functor.name}`;
  return callee.kind === "builtin" && !["operators", "fields"].includes(callee.operation.family)
    ? `@${callee.operation.name}`
    : undefined;
}

/** What a view asks of a message: its atoms with their constants, and its functors. */
export function conditionsOf({ clauses }: Predicate): string {
  const texts = clauses
    .flatMap(({ goals }) => goals)
    .flatMap((goal) => {
      if (goal.kind !== "atom") return functorIn(goal) ?? [];
      const constants = goal.args.flatMap((slot) =>
        slot?.kind === "constant" ? [JSON.stringify(slot.value)] : [],
      );
      return [nameOf(goal.predicate, goal.negated), ...constants].join(" ");
    });
  return `{${[...new Set(texts)].join(", ")}}`;
}
