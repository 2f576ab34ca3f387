// Why a relation that is carried along edges did not reach a message.
import type { Atom, Relation, Rule } from "../core/program.ts";
import { Ancestry } from "../interpreter/ancestry.ts";
import type { Components } from "../interpreter/components.ts";
import type { Model } from "../interpreter/model.ts";
import type { Cell } from "../interpreter/values.ts";
import { code } from "./wording.ts";

export interface Gap {
  readonly notes: readonly string[];
  readonly messages: readonly string[];
  /** The rules that should have given a row, and which row. */
  readonly rules: readonly Rule[];
  readonly pattern: readonly Cell[];
}

/** Whether the rule has the shape `R(dest) :- R(source), Edge(source, dest), …` in this column. */
function carries({ relation, head, body }: Rule, column: number): boolean {
  const atoms = body.filter((literal): literal is Atom => literal.kind === "atom" && !literal.negated);
  return atoms.some(
    ({ relation: { supplied }, args: [source, dest] }) =>
      supplied?.startsWith("Edge") &&
      dest === head[column] &&
      atoms.some((other) => other.relation === relation && other.args[column] === source),
  );
}

export function isFlow(relation: Relation, components: Components): boolean {
  return components.rulesOf(relation).some((rule) => rule.head.some((_, column) => carries(rule, column)));
}

/** Nothing, unless `pattern` asks such a relation about a message. */
export function gapInFlow(model: Model, relation: Relation, pattern: readonly Cell[]): Gap | undefined {
  const { messages } = model.checkFacts;
  const rules = model.components.rulesOf(relation);
  const column = pattern.findIndex(
    (cell, at) => messages.has(cell as string) && rules.some((rule) => carries(rule, at)),
  );
  if (column < 0) return undefined;
  const goal = pattern[column] as string;
  const carriers = rules.filter((rule) => carries(rule, column));
  const anywhere = pattern.with(column, undefined);
  const holders = new Set(
    Array.from(model.rowsOf(relation).matching(anywhere), ({ cells }) => cells[column]),
  );
  const source = [...messages.keys()].find((id) => holders.has(id));
  if (source === undefined) {
    const sources = rules.filter((rule) => !carriers.includes(rule));
    return { notes: [], messages: [], rules: sources, pattern: anywhere };
  }

  const ancestry = new Ancestry(messages, model.budget);
  for (const id of [goal, ...ancestry.ancestorsOf([goal])]) {
    const holder = holders.has(id)
      ? undefined
      : [...ancestry.inputsOf(id).keys()].find((input) => holders.has(input));
    if (holder === undefined) continue;
    const note = `${code(relation.name)} reaches ${holder}, and stops at ${id}`;
    return { notes: [note], messages: [holder, id], rules: carriers, pattern: pattern.with(column, id) };
  }
  return {
    notes: [`${source} matches but is not an ancestor of ${goal}`],
    messages: [source],
    rules: [],
    pattern,
  };
}
