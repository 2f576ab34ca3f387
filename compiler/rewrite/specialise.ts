// A question about the ancestry that has only constants for keys, such as `Saw("read_secret")`, gets rules
// of its own. They become a one-bit flow, where the general rules would probe every row under the key.
import {
  type AtomGoal,
  type Clause,
  type Goal,
  isUncertain,
  isVariable,
  occurrences,
  type Predicate,
  predicateOf,
  predicatesIn,
  reads,
  type Slot,
  type Term,
} from "./clause.ts";
import { simplify } from "./simplify.ts";

/** Each may look at every message, and helpers that call helpers could multiply them. */
const MOST_SPECIALISATIONS = 200;

export class Specialiser {
  private readonly made = new Map<Predicate, Map<string, Predicate>>();
  private readonly probing = new Map<Predicate, boolean>();
  private count = 0;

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
    return args.some((slot) => slot?.kind === "constant") && args.every(isSettled) && this.probes(predicate);
  }

  private probes(predicate: Predicate): boolean {
    if (predicate.strategy.kind !== "demand") return false;
    const goals = predicate.clauses.flatMap((clause) => clause.goals);
    const probes =
      this.probing.get(predicate) ??
      (goals.some((goal) => reads(goal, "CurrentAncestor")) ||
        predicatesIn(goals).some((read) => this.probes(read)));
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
    const clauses = predicate.clauses.flatMap(({ head, goals, sources }) => {
      const links = constants.flatMap((constant, column): Goal[] =>
        constant ? [{ kind: "agree", args: [constant, head[column] as Term] }] : [],
      );
      const clause = simplify({ head: [], goals: [...goals, ...links], sources });
      return clause ? [this.apply(clause)] : [];
    });
    const values = constants.map((constant) => (constant ? JSON.stringify(constant.value) : "_"));
    const { name, level, fallible, strategy } = predicate;
    const stem = [name, ...constants.flatMap((constant) => (constant ? [constant.value] : []))].join("_");
    const written = `${name}(${values.join(", ")})`;
    const version = { ...predicateOf(stem, []), written, clauses, level, fallible, strategy };
    versions.set(key, version);
    return version;
  }
}
