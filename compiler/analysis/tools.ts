// Which tools a decision rule can hold for, so that a check branches on the tool's name first.
import { type Clause, type Goal, isPositive, type Predicate, reads, type Slot } from "./clause.ts";

/** `undefined` stands for any action. */
type Tools = ReadonlySet<string> | undefined;

export class ToolFinder {
  private readonly known = new Map<Predicate, Tools[]>();

  /** The tools that the action whose index is in `column` can be a call of. */
  toolsOf(predicate: Predicate, column: number): Tools {
    if (predicate.strategy.kind !== "demand" || predicate.columns[column]?.uncertain) return undefined;
    const columns =
      this.known.get(predicate) ??
      predicate.columns.map(({ type }, place) => {
        return type === "unsigned"
          ? union(predicate.clauses.map((clause) => this.toolsIn(clause, place)))
          : undefined;
      });
    this.known.set(predicate, columns);
    return columns[column];
  }

  private toolsIn({ head, goals }: Clause, column: number): Tools {
    const index = head[column];
    const limits = goals.filter(isPositive).flatMap((atom) => {
      if (reads(atom, "Actions")) return atom.args[0] === index ? [toolsOfAction(atom.args[1], goals)] : [];
      return atom.args.flatMap((slot, place) =>
        slot === index ? [this.toolsOf(atom.predicate, place)] : [],
      );
    });
    return limits.filter((tools) => tools !== undefined).sort((first, second) => first.size - second.size)[0];
  }
}

function toolsOfAction(action: Slot, goals: readonly Goal[]): Tools {
  const call = goals.find(
    (goal) =>
      goal.kind === "construct" &&
      goal.direction === "either" &&
      goal.branch === "CallTool" &&
      goal.args[0] === action,
  );
  const tool = call?.args[1];
  if (!tool || tool.kind === "constant") return tool && new Set([String(tool.value)]);
  const list = goals
    .filter(isPositive)
    .find((atom) => atom.predicate.strategy.kind === "facts" && atom.args.includes(tool));
  const names = list?.predicate.clauses.map(({ head }) => head[list.args.indexOf(tool)]);
  return names && new Set(names.map((name) => String(name?.kind === "constant" && name.value)));
}

function union(sets: readonly Tools[]): Tools {
  return sets.includes(undefined) ? undefined : new Set(sets.flatMap((tools) => [...(tools ?? [])]));
}
