// Lifts what a clause asks of one message alone into a view.
import { linksIn } from "../analysis/ancestry.ts";
import {
  type AtomGoal,
  atomOf,
  type Clause,
  type Goal,
  isFallible,
  isVariable,
  type Predicate,
  predicateOf,
  predicatesIn,
  reads,
  type Slot,
  sharedBy,
  type Variable,
  variableLike,
  variablesIn,
  without,
} from "../analysis/clause.ts";
import { goalsAbout, listsMessages, subjectOf } from "../analysis/locality.ts";
import { signatureOf } from "../analysis/signature.ts";
import { isChoice } from "../rewrite/choices.ts";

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
  return clauses.some(
    ({ goals }) =>
      goals.some((goal) => goal.kind === "apply" || goal.kind === "fold") ||
      linksIn(goals).length > 0 ||
      predicatesIn(goals).filter(isChoice).some(isCostly),
  );
}

export class Views {
  /** Rules that ask the same of a message share one view. */
  private readonly bySignature = new Map<string, Predicate>();
  private readonly identities = new Map<unknown, number>();

  /** The clause's goals, with each message's own goals as one atom, but for the message `own`. */
  extract(clause: Clause, owner: string, own?: Slot): Goal[] {
    const picking = clause.goals.filter((goal) => picksMessage(goal, clause.goals));
    const outside = { head: [...clause.head, ...variablesIn(picking)] };
    let goals = without(clause.goals, picking).map(withNamedSubject);
    const isEarlier = (id: Variable): number => Number(linksIn(goals).some(({ earlier }) => earlier === id));
    const ids = [...new Set(goals.filter(listsMessages).map(subjectOf).filter(isVariable))];
    // A later message goes first, since its view may take in what the rule asks of its past.
    for (const id of ids.sort((first, second) => isEarlier(first) - isEarlier(second))) {
      if (id === own || !goals.some((goal) => listsMessages(goal) && subjectOf(goal) === id)) continue;
      const members = goalsAbout(id, { ...outside, goals });
      const others = without(goals, members);
      const kept = [...sharedBy(members, { ...outside, goals }), ...unreadResults(members)];
      const head = [...new Set([id, ...variablesIn(members).filter((variable) => kept.includes(variable))])];
      const view = this.viewFor({ head, goals: members, sources: clause.sources }, owner);
      const atom: ViewAtom = { ...atomOf(view, head), members };
      goals = others.toSpliced(goals.indexOf(members[0] as Goal), 0, atom);
    }
    return [...goals, ...picking];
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

/** A place that an aggregate gives leads straight to its message, which then needs no view to be found in. */
function picksMessage(goal: Goal, goals: readonly Goal[]): boolean {
  const place = goal.args[1];
  return (
    reads(goal, "MessagePlace") &&
    isVariable(place) &&
    goals.some((other) => other.kind === "fold" && other.args[other.outer] === place)
  );
}

/** What a helper computes and this caller ignores. Keeping it lets all the helper's callers share one view. */
function unreadResults(members: readonly Goal[]): Slot[] {
  const variables = variablesIn(members);
  return members
    .filter((goal) => goal.kind === "apply" && goal.callee.kind === "builtin")
    .map(({ args }) => args[0])
    .filter((result) => variables.filter((variable) => variable === result).length === 1);
}

/** A view needs a name for its message, even where the rule has a wildcard. */
function withNamedSubject(goal: Goal): Goal {
  if (goal.kind !== "atom" || !goal.predicate.anchor || !listsMessages(goal) || subjectOf(goal)) return goal;
  return {
    ...goal,
    args: goal.args.with(goal.predicate.anchor.column, variableLike({ name: "id", type: "symbol" })),
  };
}

/** A view that only repeats another predicate, which has views of its own. */
export function isMereCall({ members }: ViewAtom): boolean {
  const [only] = members;
  return members.length === 1 && only?.kind === "atom" && only.predicate.strategy.kind === "demand";
}
