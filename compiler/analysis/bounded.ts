// Whether a variable takes only a few values however long the session grows. It guides choices and reports,
// and no answer rests on it.
import {
  type Goal,
  isPositive,
  isVariable,
  Level,
  type Predicate,
  type Slot,
  suppliedName,
} from "./clause.ts";

/** An application has a fixed set of tools, agents and roles. */
const namesOfTools = new Set(["ToolResult", "ToolStarted", "ToolFailed"]);
const fewValued = new Set(["agent", "agent_role", "entity", "principal"]);
const tests = new Set(["contains", "match", "mentions", "str_contains", "str_starts_with", "json_has_field"]);
const growing = new Set(["+", "-", "*", "cat"]);

const known = new WeakMap<Predicate, boolean[]>();

export function isBounded(term: Slot, goals: readonly Goal[], seen: readonly Slot[] = []): boolean {
  if (!isVariable(term)) return true;
  if (seen.includes(term)) return false;
  const all = (slots: readonly Slot[]): boolean =>
    slots.every((slot) => isBounded(slot, goals, [...seen, term]));
  return goals.some((goal) => {
    const place = goal.args.indexOf(term);
    if (place < 0) return false;
    if (isPositive(goal)) return isBoundedColumn(goal.predicate, place);
    if (goal.kind === "construct") {
      if (place === 0) return !goal.args.includes(undefined) && all(goal.args.slice(1));
      const field =
        goal.type.kind === "record" && goal.type.name === "Message" && goal.type.fields[place - 1];
      return (field && fewValued.has(field.name)) || all([goal.args[0]]);
    }
    if (place > 0 || (goal.kind !== "apply" && goal.kind !== "meet")) return false;
    const name = goal.kind === "apply" && goal.callee.kind === "builtin" ? goal.callee.operation.name : "";
    const isLimited = goals.some(
      (other) =>
        other.kind === "compare" && other.args.some((slot) => isVariable(slot) && goal.args.includes(slot)),
    );
    return tests.has(name) || name === "%" || ((!growing.has(name) || isLimited) && all(goal.args.slice(1)));
  });
}

export function isBoundedColumn(predicate: Predicate, column: number): boolean {
  const { strategy } = predicate;
  if (predicate.level <= Level.metadata && strategy.kind !== "flow" && strategy.kind !== "pending")
    return true;
  const name = suppliedName(predicate);
  if (name) return column === 1 && namesOfTools.has(name);
  const columns = known.get(predicate) ?? [];
  known.set(predicate, columns);
  if (columns[column] === undefined) {
    // A recursion is bounded unless one of its rules says otherwise.
    columns[column] = true;
    const source = strategy.kind === "flow" && strategy.flow.receivers.get(predicate)?.from;
    const isOwn = predicate.clauses.every(({ head, goals }) => isBounded(head[column], goals));
    columns[column] = isOwn && (!source || isBoundedColumn(source, column));
  }
  return columns[column];
}
