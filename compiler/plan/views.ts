// Lifts what a clause asks of one message alone into a view.
import {
  type AtomGoal,
  atomOf,
  type Clause,
  type Goal,
  inputChoices,
  isFallible,
  isPositive,
  isReady,
  isVariable,
  Level,
  type Predicate,
  predicateOf,
  type Slot,
  suppliedName,
  type Variable,
  variableLike,
  variablesIn,
} from "../rewrite/clause.ts";
import { levelBeyond, subjectOf } from "../rewrite/locality.ts";
import { signatureOf } from "./signature.ts";

/** The atom of a view. Its first argument is the message. */
export interface ViewAtom extends AtomGoal {
  /** The goals that it stands for. */
  readonly members: readonly Goal[];
}

export function isViewAtom(goal: Goal): goal is ViewAtom {
  return "members" in goal;
}

/** Whether the view's rows are worth keeping even for a caller that knows the message. */
export function isCostly({ clauses }: Predicate): boolean {
  return clauses.some(({ goals }) => goals.some((goal) => goal.kind === "apply" || goal.kind === "fold"));
}

export class Views {
  /** Rules that ask the same of a message share one view. */
  private readonly bySignature = new Map<string, Predicate>();
  private readonly identities = new Map<unknown, number>();

  /** The clause's goals, with each message's own goals as one atom. */
  extract(clause: Clause, owner: string): Goal[] {
    let goals = clause.goals.map(withNamedSubject);
    for (const id of new Set(goals.filter(isAnchor).map(subjectOf).filter(isVariable))) {
      const members = membersOf(goals, id);
      const others = goals.filter((goal) => !members.includes(goal));
      const usedOutside = new Set([...clause.head, ...variablesIn(others)]);
      const head = [
        ...new Set([id, ...variablesIn(members).filter((variable) => usedOutside.has(variable))]),
      ];
      const view = this.viewFor({ head, goals: members, sources: clause.sources }, owner);
      const atom: ViewAtom = { ...atomOf(view, head), members };
      goals = others.toSpliced(goals.indexOf(members[0] as Goal), 0, atom);
    }
    return goals;
  }

  private viewFor(clause: Clause, owner: string): Predicate {
    const signature = signatureOf(clause, this.identities);
    const view = this.bySignature.get(signature) ?? {
      ...predicateOf(owner, clause.head as readonly Variable[]),
      clauses: [clause],
      strategy: { kind: "view" },
      fallible: clause.goals.some(isFallible),
    };
    this.bySignature.set(signature, view);
    return view;
  }
}

function isAnchor(goal: Goal): boolean {
  return (
    isPositive(goal) && goal.predicate.anchor !== undefined && goal.predicate.anchor.level <= Level.session
  );
}

/** A view needs a name for its message, even where the rule has a wildcard. */
function withNamedSubject(goal: Goal): Goal {
  if (goal.kind !== "atom" || !goal.predicate.anchor || !isAnchor(goal) || subjectOf(goal)) return goal;
  return {
    ...goal,
    args: goal.args.with(goal.predicate.anchor.column, variableLike({ name: "id", type: "symbol" })),
  };
}

/** The goals, in their order, that the message `id` and constants settle between them. */
function membersOf(goals: readonly Goal[], id: Variable): Goal[] {
  const eligible = goals.filter((goal) => levelBeyond(goal, id) <= Level.session);
  const members = new Set(eligible.filter((goal) => isAnchor(goal) && subjectOf(goal) === id));
  const known = new Set(variablesIn([...members]));
  const suppliers = suppliersIn(eligible.filter((goal) => subjectOf(goal) !== id));
  const isAvailable = (slot: Slot): boolean => !isVariable(slot) || known.has(slot) || suppliers.has(slot);
  const admit = (goal: Goal): void => {
    const missing = isReady(goal, known)
      ? []
      : (inputChoices(goal).find((inputs) => inputs.every(isAvailable)) ?? []);
    for (const supplier of missing.filter(isVariable).flatMap((variable) => suppliers.get(variable) ?? [])) {
      members.add(supplier);
      for (const variable of variablesIn([supplier])) known.add(variable);
    }
    members.add(goal);
    for (const variable of variablesIn([goal])) known.add(variable);
  };
  const joins = (goal: Goal): boolean =>
    !members.has(goal) &&
    goal.args.some((slot) => isVariable(slot) && known.has(slot)) &&
    inputChoices(goal).some((inputs) => inputs.every(isAvailable));
  for (let next = eligible.find(joins); next; next = eligible.find(joins)) admit(next);
  return goals.filter((goal) => members.has(goal));
}

/** For each variable that constants alone can bind, the goals that bind it. */
function suppliersIn(goals: readonly Goal[]): Map<Variable, Goal[]> {
  const suppliers = new Map<Variable, Goal[]>();
  const bound = new Set<Variable>();
  const supplies = (goal: Goal): boolean =>
    isReady(goal, bound) && variablesIn([goal]).some((variable) => !bound.has(variable));
  for (let next = goals.find(supplies); next; next = goals.find(supplies)) {
    const own = variablesIn([next]);
    const chain = [...new Set(own.flatMap((variable) => suppliers.get(variable) ?? [])), next];
    for (const variable of own.filter((other) => !bound.has(other))) {
      suppliers.set(variable, chain);
      bound.add(variable);
    }
  }
  return suppliers;
}

/** A view that only repeats another predicate, which has views of its own. */
export function isMereCall({ members }: ViewAtom): boolean {
  const [only] = members;
  return (
    members.length === 1 &&
    only?.kind === "atom" &&
    !suppliedName(only.predicate) &&
    only.predicate.strategy.kind === "demand"
  );
}
