// Says why an atom matched no row.
import { distance } from "fastest-levenshtein";
import type { ActionValue } from "../../runtime/evaluator/value.ts";
import { atomsIn } from "../core/components.ts";
import type { Literal, Relation } from "../core/program.ts";
import { Ancestry } from "../interpreter/ancestry.ts";
import type { Model } from "../interpreter/model.ts";
import type { Row } from "../interpreter/table.ts";
import type { Cell } from "../interpreter/values.ts";
import { code, showRow, showValue } from "./wording.ts";

const mostCandidates = 200;

function difference(left: string, right: string): number {
  const [a, b] = [left.slice(0, 200), right.slice(0, 200)];
  return distance(a, b) / Math.max(a.length, b.length, 1);
}

/** The row that differs from `pattern` in one column, and there the least. */
function nearestRow(
  model: Model,
  relation: Relation,
  pattern: readonly Cell[],
  furthest: number,
): Row | undefined {
  let best: { row: Row; apart: number } | undefined;
  for (const [at, { type }] of relation.columns.entries()) {
    // A row about some other message is far, however alike the two IDs look.
    if (pattern[at] === undefined || model.checkFacts.messages.has(pattern[at] as string)) continue;
    const wanted = showValue(pattern[at], type);
    let count = 0;
    for (const row of model.rowsOf(relation).matching(pattern.with(at, undefined))) {
      if (++count > mostCandidates) break;
      const apart = difference(wanted, showValue(row.cells[at], type));
      if (apart <= furthest && (!best || apart < best.apart)) best = { row, apart };
    }
  }
  return best?.row;
}

/** With `brief`, only a very near row is worth a note, since the relation's rules will account for the rest. */
export function describeAbsence(
  model: Model,
  relation: Relation,
  pattern: readonly Cell[],
  { brief }: { brief: boolean },
): string[] {
  const absent = `nothing matches ${code(showRow(relation, pattern, "_"))}`;
  const nearest = nearestRow(model, relation, pattern, brief ? 0.4 : 1);
  if (nearest) return [`${absent}; the nearest row is ${code(showRow(relation, nearest.cells))}`];
  return brief ? [] : [absent];
}

/** For a relation of the prelude that reads the ancestry through a gate. */
export function describeClosedGate(model: Model, relation: Relation): string | undefined {
  if (relation.origin !== "prelude" || relation.name.endsWith("PolicyRelevant")) return undefined;
  const rules = model.components.rulesOf(relation).filter(({ source }) => !source.authored);
  for (const { relation: read } of rules.flatMap(({ body }) => atomsIn(body))) {
    const isClosed = read.name.endsWith("PolicyRelevant") && model.all(read).length === 0;
    const note = isClosed
      ? `the gate \`${read.name}()\` is false, which hides the ancestry`
      : describeClosedGate(model, read);
    if (note) return note;
  }
  return undefined;
}

/** For an atom that tests ancestry, where the graph alone accounts for its failure. */
export function describeAncestry(
  model: Model,
  relation: Relation,
  pattern: readonly Cell[],
): string | undefined {
  const { messages, current } = model.checkFacts;
  if (!pattern.every((cell) => messages.has(cell as string))) return undefined;
  const [first = "", second = ""] = pattern as readonly string[];
  const ancestry = new Ancestry(messages, model.budget);
  const outside = (id: string): string | undefined => {
    if (ancestry.ancestorsOf(current).has(id)) return undefined;
    if (!current.includes(id)) return `${id} matches but is not an ancestor of this call`;
    return `${id} matches but is in \`Current\`, which \`CurrentDepends\` leaves out`;
  };
  const unrelated = (earlier: string, later: string): string | undefined => {
    if (earlier === later) return `both are ${later}, and no message is its own ancestor`;
    return ancestry.ancestorsOf([later]).has(earlier)
      ? undefined
      : `${earlier} is not an ancestor of ${later}`;
  };

  if (relation.supplied === "Current") return `${first} matches but is not an input of this call`;
  if (relation.supplied === "Edge") return `${first} is not an input of ${second}`;
  if (relation.supplied === "DependsOn") return unrelated(second, first);
  if (relation.name === "CurrentDepends") return outside(first);
  if (relation.name === "ReachableFrom") return outside(second) ?? unrelated(first, second);
  if (pattern.length === 2) {
    const [forwards, backwards] = [unrelated(first, second), unrelated(second, first)];
    if (first === second) return forwards;
    if (forwards && backwards) return `neither of ${first} and ${second} is an ancestor of the other`;
    return `${forwards ?? backwards}, but descends from it`;
  }
  return pattern.length === 1 && !current.includes(first) ? outside(first) : undefined;
}

export function describeAction(action: ActionValue): string {
  if (action[0] === "CallTool") return `the tool was ${code(JSON.stringify(action[1]))}`;
  return `the action was ${action[0] === "HTTPRequest" ? `a request to ${code(action[1])}` : "a message to send"}`;
}

export function isNearName(name: string, tool: string): boolean {
  return difference(name.toLowerCase(), tool.toLowerCase()) <= 0.3;
}

/** Whether the literals ask for another host, or for the action's tool but for a slip of the keys. */
export function nearlyNames(literals: readonly Literal[], action: ActionValue): boolean {
  const atoms = atomsIn(literals);
  if (atoms.some(({ negated }) => negated)) return false;
  if (action[0] === "HTTPRequest") return atoms.some(({ relation }) => relation.name === "QueriesHost");
  if (action[0] !== "CallTool") return false;
  return literals
    .flatMap((literal) =>
      literal.kind === "atom" ? literal.args : literal.kind === "construct" ? literal.fields : [],
    )
    .some((term) => term.kind === "constant" && isNearName(String(term.value), action[1]));
}
