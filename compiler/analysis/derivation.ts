// How a value is worked out from its message, in a form that can be compared between two rules.
import { type Goal, isPositive, isVariable, type Slot } from "./clause.ts";

/** `message` is taken as given. */
function derivationOf(term: Slot, message: Slot, goals: readonly Goal[]): string {
  if (!isVariable(term)) return JSON.stringify(term?.value);
  if (term === message) return "message";
  const source = goals.find(isSourceOf(term, message)) ?? goals.find((goal) => goal.args.includes(term));
  return source ? derivationAt(source, source.args.indexOf(term), message, goals) : "?";
}

function isSourceOf(term: Slot, message: Slot): (goal: Goal) => boolean {
  return (goal) =>
    isPositive(goal)
      ? goal.args.includes(message) && goal.args.includes(term)
      : goal.kind === "apply" && goal.args[0] === term;
}

function derivationAt(goal: Goal, place: number, message: Slot, goals: readonly Goal[]): string {
  const others = goals.filter((other) => other !== goal);
  if (goal.kind === "atom") return `${goal.predicate.name}.${place}`;
  if (goal.kind !== "apply") return `${derivationOf(goal.args[0], message, others)}.${place}`;
  const { callee } = goal;
  const name =
    "operation" in callee
      ? callee.operation.exportName
      : callee.kind === "custom"
        ? callee.functor.name
        : callee.index;
  return `${name}(${goal.args.slice(1).map((input) => derivationOf(input, message, others))})`;
}

/** Whether `term` of one rule is worked out as something that the other gives one value: a constant, or one of `fixed`. */
export function isFixedIn(
  own: { readonly term: Slot; readonly message: Slot; readonly goals: readonly Goal[] },
  other: { readonly fixed: readonly Slot[]; readonly message: Slot; readonly goals: readonly Goal[] },
): boolean {
  const wanted = derivationOf(own.term, own.message, own.goals);
  const tested = other.goals.flatMap((goal) =>
    goal.kind === "agree" && goal.args.some((slot) => !isVariable(slot)) ? goal.args : [],
  );
  const isFixed = (slot: Slot): boolean =>
    slot?.kind === "constant" || other.fixed.includes(slot) || tested.includes(slot);
  return other.goals.some((goal) =>
    goal.args.some(
      (slot, place) =>
        !!slot &&
        isFixed(slot) &&
        (goal.kind !== "apply" || place === 0) &&
        derivationAt(goal, place, other.message, other.goals) === wanted,
    ),
  );
}
