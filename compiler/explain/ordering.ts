// The order in which a rule's conditions are tried in the search for the first that fails.

import { atomsIn } from "../core/components.ts";
import type { Literal, Relation, Variable } from "../core/program.ts";
import type { Components } from "../interpreter/components.ts";
import { bindsAll, isPositiveAtom } from "../interpreter/stages.ts";
import { type Condition, literalsOf, namedVariables } from "./conditions.ts";
import { isFlow } from "./flows.ts";

/** Whether the relation speaks of the graph's shape and of nothing else, as `Seen(id) :- Current(id)` does. */
function isAboutAncestry(relation: Relation, components: Components, seen = new Set<Relation>()): boolean {
  if (relation.supplied) return /^(Current|CurrentAncestor|DependsOn|Edge)$/.test(relation.supplied);
  if (seen.has(relation)) return true;
  seen.add(relation);
  const rules = components.rulesOf(relation);
  const read = rules.map(({ body }) => atomsIn(body).filter(({ args }) => args.length > 0));
  return (
    rules.length > 0 &&
    read.every((atoms) => atoms.length > 0) &&
    read.flat().every((atom) => isAboutAncestry(atom.relation, components, seen))
  );
}

export function testsAncestry({ literals }: Condition, components: Components): boolean {
  return literals.some(
    (literal) =>
      literal.kind === "atom" &&
      !literal.negated &&
      literal.args.length > 0 &&
      isAboutAncestry(literal.relation, components),
  );
}

function readsAction(literal: Literal): boolean {
  if (literal.kind === "construct") return literal.type.name === "Action";
  if (literal.kind !== "atom") return false;
  const { name } = literal.relation;
  if (name === "Actions") return !literal.negated;
  return /^(IsTool|IsToolCall|QueriesHost)$/.test(name) && literal.args[0]?.kind === "variable";
}

/** Whether the condition picks the kind of action that its rule is about. */
export function selectsAction({ literals }: Condition): boolean {
  return literals.some(readsAction);
}

/**
 * The author's order, except that the action is picked first, and a message is described before its
 * ancestry is tested: "m3 is no ancestor" says more than "the first ancestor is no approval".
 */
function preferredOrder(conditions: readonly Condition[], components: Components): Condition[] {
  const place = (condition: Condition, at: number): number => {
    if (selectsAction(condition)) return -1;
    const isInput = atomsIn(condition.literals).some(({ relation }) => relation.supplied === "Current");
    if (isInput || !testsAncestry(condition, components)) return at;
    const variables = namedVariables(condition);
    const describing = conditions.findIndex(
      (other) =>
        other.literals.some(isPositiveAtom) &&
        !testsAncestry(other, components) &&
        namedVariables(other).some((variable) => variables.includes(variable)),
    );
    return Math.max(at, describing + 0.5);
  };
  return conditions
    .map((condition, at) => ({ condition, place: place(condition, at) }))
    .sort((a, b) => a.place - b.place)
    .map(({ condition }) => condition);
}

/** The conditions with the tests of ancestry moved to the end, if the others can be tried without them. */
export function ancestryLast(
  conditions: readonly Condition[],
  given: readonly Variable[],
  components: Components,
): Condition[] | undefined {
  const placing = conditions.filter((condition) => testsAncestry(condition, components));
  const describing = conditions.filter((condition) => !placing.includes(condition));
  // That a flow holds at some other message says nothing of why it missed this one.
  const readsFlow = atomsIn(literalsOf(describing)).some(({ relation }) => isFlow(relation, components));
  const canBeTried = describing.every((_, at) => bindsAll(literalsOf(describing.slice(0, at + 1)), given));
  return placing.length > 0 && canBeTried && !readsFlow ? [...describing, ...placing] : undefined;
}

/** Each condition comes after those that bind its variables. */
export function orderConditions(
  conditions: readonly Condition[],
  given: readonly Variable[],
  components: Components,
): Condition[] {
  const waiting = preferredOrder(conditions, components);
  const ordered: Condition[] = [];
  while (waiting.length > 0) {
    const next = waiting.findIndex((condition) => bindsAll(literalsOf([...ordered, condition]), given));
    if (next >= 0) {
      ordered.push(...waiting.splice(next, 1));
    } else {
      // These bind each other's variables, so they can only be tried together.
      const text = waiting.map((condition) => condition.text).join(", ");
      return [...ordered, { ...(waiting[0] as Condition), text, literals: literalsOf(waiting) }];
    }
  }
  return ordered;
}
