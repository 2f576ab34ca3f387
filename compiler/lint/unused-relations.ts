import { descendants } from "../../grammar/walk.ts";
import { stronglyConnected } from "../core/components.ts";
import { relationUnused } from "../diagnostics/catalogue/warnings.ts";
import type { Diagnostic } from "../diagnostics/diagnostic.ts";
import { nearest } from "../diagnostics/nearest.ts";
import { decisionNames, rulesIn, type Subject } from "./subject.ts";

/** By name, the relations whose rules read it. The syntax is searched, since lowering drops dead alternatives. */
function readersOf({ trees }: Subject): Map<string, Set<string>> {
  const readers = new Map<string, Set<string>>();
  for (const { heads, body } of rulesIn(trees)) {
    for (const node of descendants(
      body ? [...heads.flatMap((head) => head.args), body] : heads.flatMap((head) => head.args),
    )) {
      if (node.kind !== "atom") continue;
      const names = readers.get(node.relation.text) ?? new Set();
      readers.set(node.relation.text, names);
      for (const head of heads) names.add(head.relation.text);
    }
  }
  return readers;
}

export function unusedRelations(subject: Subject): Diagnostic[] {
  const { program, trees, ownTrees } = subject;
  // Such a program is there to be queried, for any of its relations.
  if (!program.decisions && program.outputs.length === 0) return [];
  const readers = readersOf(subject);
  const own = new Set(program.relations.filter(({ origin }) => origin === "policy").map(({ name }) => name));
  const shown = new Set(
    trees.flatMap((tree) =>
      tree.items.flatMap((item) => (item.kind === "directive" ? item.relations.map(({ text }) => text) : [])),
    ),
  );
  // Relations that only read one another are unused together.
  const used = new Set(
    stronglyConnected(readers).flatMap((cycle) => {
      const members = new Set(cycle);
      const isNeeded = (name: string): boolean =>
        !own.has(name) ||
        shown.has(name) ||
        [...(readers.get(name) ?? [])].some((reader) => !members.has(reader));
      return cycle.some(isNeeded) ? cycle : [];
    }),
  );
  return ownTrees
    .flatMap((tree) => tree.items.flatMap((item) => (item.kind === "relation" ? item.names : [])))
    .filter(({ text }) => own.has(text) && !shown.has(text) && !used.has(text))
    .map(({ text: name, span }) => relationUnused.at(span, { name, meant: nearest(name, decisionNames) }));
}
