// A question about the ancestry that has only constants for keys, such as `Saw("read_secret")`, gets rules
// of its own. They become a one-bit flow, where the general rules would probe every row under the key.
import { isInAncestry } from "../analysis/ancestry.ts";
import {
  type AtomGoal,
  type Clause,
  type Goal,
  isUncertain,
  isVariable,
  meaningOf,
  occurrences,
  type Predicate,
  predicatesIn,
  type Slot,
  type Term,
} from "../analysis/clause.ts";
import { isChoice } from "./choices.ts";
import type { Helpers } from "./helpers.ts";

/** Each may look at every message, and helpers that call helpers could multiply them. */
const MOST_SPECIALISATIONS = 200;

export class Specialiser {
  private readonly made = new Map<Predicate, Map<string, Predicate>>();
  private readonly probing = new Map<Predicate, boolean>();
  private readonly helpers: Helpers;
  private count = 0;

  constructor(helpers: Helpers) {
    this.helpers = helpers;
  }

  apply(clause: Clause): Clause {
    const goals = clause.goals.map((goal) => {
      const predicate = goal.kind === "atom" && this.isClosedQuestion(goal, clause) && this.specialised(goal);
      return predicate ? { ...goal, predicate, args: [] } : goal;
    });
    return { ...clause, goals };
  }

  private isClosedQuestion({ predicate, args, negated }: AtomGoal, clause: Clause): boolean {
    const isSettled = (slot: Slot, column: number): boolean =>
      isVariable(slot)
        ? !negated && !isUncertain(slot) && occurrences(clause, slot) === 1
        : !slot || !predicate.columns[column]?.uncertain;
    return (
      args.some((slot) => slot?.kind === "constant") &&
      args.every(isSettled) &&
      !isChoice(predicate) &&
      this.probes(predicate)
    );
  }

  private probes(predicate: Predicate): boolean {
    if (predicate.strategy.kind !== "demand" || predicate.isFolded || predicate.isWalk) return false;
    const goals = predicate.clauses.flatMap((clause) => clause.goals);
    const probes =
      this.probing.get(predicate) ??
      (goals.some(isInAncestry) || predicatesIn(goals).some((read) => this.probes(read)));
    this.probing.set(predicate, probes);
    return probes;
  }

  private specialised({ predicate, args }: AtomGoal): Predicate | undefined {
    const constants = args.map((slot) => (slot?.kind === "constant" ? slot : undefined));
    const key = JSON.stringify(constants.map((constant) => constant && [constant.value]));
    const versions = this.made.get(predicate) ?? new Map<string, Predicate>();
    this.made.set(predicate, versions);
    if (versions.has(key) || this.count >= MOST_SPECIALISATIONS) return versions.get(key);
    this.count++;
    const clauses = meaningOf(predicate).map(({ head, goals, sources }) => {
      const links = constants.flatMap((constant, column): Goal[] =>
        constant ? [{ kind: "agree", args: [constant, head[column] as Term] }] : [],
      );
      return { head: [], goals: [...goals, ...links], sources };
    });
    const values = constants.map((constant) => (constant ? JSON.stringify(constant.value) : "_"));
    const { name } = predicate;
    const stem = [name, ...constants.flatMap((constant) => (constant ? [constant.value] : []))].join("_");
    const written = `${name}(${values.join(", ")})`;
    const version = this.helpers.define({ name: stem, written }, [], clauses);
    versions.set(key, version);
    return version;
  }
}
