// A gate that is shut for an action whose decision reads what lies behind it.

import { both, type Choice, either, Scopes } from "../analysis/scopes.ts";
import { atomsIn, componentsOf } from "../core/components.ts";
import { groupBy } from "../core/group-by.ts";
import { constantIn } from "../core/literals.ts";
import type { Atom, Relation, Rule } from "../core/program.ts";
import { gateHidesAncestry } from "../diagnostics/catalogue/warnings.ts";
import type { Diagnostic } from "../diagnostics/diagnostic.ts";
import { decisionRules, isOwn, rulesIn, type Subject } from "./subject.ts";

const gates: ReadonlyMap<string, string> = new Map([
  ["CurrentDependsPolicyRelevant", "CurrentDepends"],
  ["ReachableFromPolicyRelevant", "ReachableFrom"],
]);

/** Where a rule reads the gated relation, and for which tools. */
interface Read {
  readonly atom: Atom;
  readonly tools: Choice;
}

function readsOf(rules: readonly Rule[], gated: string, scopes: Scopes): (rule: Rule) => Read[] {
  const readers = new Map<Relation, Choice>();
  const readsIn = (rule: Rule): Read[] =>
    atomsIn(rule.body)
      .filter(({ relation }) => relation.name === gated || readers.has(relation))
      .map((atom) => ({ atom, tools: both(scopes.of(rule).tools, readers.get(atom.relation)) }));
  const rulesOf = groupBy(rules, (rule) => rule.relation);
  for (const { relations } of componentsOf(rules)) {
    const reads = relations.flatMap((relation) => rulesOf.get(relation) ?? []).flatMap(readsIn);
    if (reads.length === 0) continue;
    for (const relation of relations) readers.set(relation, either(reads.map((read) => read.tools)));
  }
  return readsIn;
}

/** The rules that open a gate. The second gate opens the first. */
function openersOf(rules: readonly Rule[], gate: string): Rule[] {
  return rules
    .filter((rule) => rule.relation.name === gate)
    .flatMap((rule) => {
      const other = rule.source.authored
        ? undefined
        : atomsIn(rule.body).find(({ relation }) => gates.has(relation.name));
      return other ? openersOf(rules, other.relation.name) : rule;
    });
}

/** The tools that a rule names in `!IsTool(a, "name")`. */
function exceptedBy({ body }: Rule): unknown[] {
  return atomsIn(body)
    .filter((atom) => atom.negated && atom.relation.name === "IsTool")
    .map((atom) => constantIn(body, atom.args[1]));
}

function describe(tool: string): string {
  return tool.startsWith("$") ? `\`${tool}\` actions` : `calls of \`${tool}\``;
}

export function hidingGates(subject: Subject): Diagnostic[] {
  const { program, ownTrees } = subject;
  const heads = rulesIn(ownTrees).flatMap((rule) =>
    rule.heads.filter((head) => gates.has(head.relation.text)),
  );
  if (heads.length === 0) return [];
  const scopes = new Scopes(program.rules, (relation) => gates.has(relation.name));
  return [...gates].flatMap(([gate, gated]) => {
    const authored = heads.find((head) => head.relation.text === gate);
    if (!authored) return [];
    const openers = openersOf(program.rules, gate).map((rule) => ({
      ...scopes.of(rule),
      excepted: exceptedBy(rule),
    }));
    const readsIn = readsOf(program.rules, gated, scopes);
    return decisionRules(program).flatMap((rule) => {
      const { mentions } = scopes.of(rule);
      const usable = openers.filter(({ needs }) => [...needs].every((name) => mentions.has(name)));
      const isShut = (tool: string): boolean =>
        !usable.some(({ tools, excepted }) => (tools?.has(tool) ?? true) && !excepted.includes(tool));
      const shutFor = ({ tools }: Read): string | undefined => [...(tools ?? [])].find(isShut);
      const hidden = readsIn(rule).find((read) =>
        read.tools ? shutFor(read) !== undefined : usable.every(({ tools }) => tools !== undefined),
      );
      if (!hidden) return [];
      const tool = shutFor(hidden);
      const details = { gate, gated, ...(tool !== undefined && { action: describe(tool) }) };
      const { span } = hidden.atom;
      if (isOwn(subject, span)) return gateHidesAncestry.at(span, details);
      return gateHidesAncestry.at(authored.span, {
        ...details,
        line: `${rule.source.file}:${rule.source.span.line}`,
      });
    });
  });
}
