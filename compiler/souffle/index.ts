// A checked program as plain Soufflé. docs/souffle.md says how to run it, and where its meaning differs.

import { visibleLine } from "../../stdlib/text/visible.ts";
import { atomsIn } from "../core/components.ts";
import { literalsIn } from "../core/literals.ts";
import type { Program, Relation, Rule, SourceRule, Type } from "../core/program.ts";
import { generatedMarker } from "../emit/marker.ts";
import { withPlainAggregates } from "./aggregates.ts";
import { ancestryRules } from "./ancestry.ts";
import { withPlainCalls } from "./calls.ts";
import { quoted } from "./constants.ts";
import { functorDeclaration, relationDeclaration, typeDeclarations } from "./declarations.ts";
import { functorOf } from "./functors.ts";
import { Names, type ProgramNames } from "./names.ts";
import { withMergedPatterns } from "./patterns.ts";
import { withTypedRecords } from "./records.ts";
import { ruleText } from "./rules.ts";

const usage = `// Supply each .input relation as a CSV file, and each .functor from a shared library.
// An action is denied unless it is in Authorized, and asks if it then has a DenialReason of kind "ask".
// Soufflé has no failures: where sasy denies with an error, it may wrap around, stop, or derive nothing.`;

/** Quoted fields let a symbol hold commas, tabs and line breaks. */
const csv = "rfc4180=true";

function outputsOf({ outputs, decisions, relations }: Program): Set<Relation> {
  if (!decisions) return new Set(outputs);
  const authorized = relations.filter(({ name, origin }) => origin === "prelude" && name === "Authorized");
  return new Set([...authorized, decisions.denialReason, decisions.applyTransform, ...outputs]);
}

/** The policy's own relations, and as much of the prelude as they and the outputs read. */
function rulesByRelation(program: Program, outputs: ReadonlySet<Relation>): Map<Relation, Rule[]> {
  const all = new Map<Relation, Rule[]>();
  const rules = withTypedRecords(
    withPlainAggregates(program.rules.map(withPlainCalls)).flatMap(withMergedPatterns),
  );
  for (const rule of [...rules, ...ancestryRules(program)]) {
    if (!all.get(rule.relation)?.push(rule)) all.set(rule.relation, [rule]);
  }
  const needed = new Set([...outputs, ...program.relations.filter(({ origin }) => origin === "policy")]);
  for (const relation of needed) {
    for (const { body } of all.get(relation) ?? [])
      for (const atom of atomsIn(body)) needed.add(atom.relation);
  }
  const inOrder = new Set([...program.relations.filter((relation) => needed.has(relation)), ...needed]);
  return new Map([...inOrder].map((relation) => [relation, all.get(relation) ?? []]));
}

/** Each line ends in the writer's own text, as the preprocessor joins one that ends in `\` to the next. */
function commentOn({ file, span, unlisted }: SourceRule): string[] {
  const place = `// ${visibleLine(file)}:${span.line}`;
  return unlisted ? [`${place}, which otherwise says ${visibleLine(quoted(unlisted.message))}`] : [place];
}

function definition(rules: readonly Rule[], names: ProgramNames): string[] {
  return rules.flatMap((rule, at) => {
    const isNew = rule.source.authored && rule.body.length > 0 && rule.source !== rules[at - 1]?.source;
    return [...(isNew ? commentOn(rule.source) : []), ruleText(rule, names)];
  });
}

export function emitSouffle(program: Program): string {
  const names: ProgramNames = {
    relations: new Names(),
    types: new Names(),
    branches: new Names(),
    functors: new Names(),
  };
  const outputs = outputsOf(program);
  const relations = rulesByRelation(program, outputs);
  const literals = [...relations.values()].flat().flatMap(({ body }) => literalsIn(body));
  const functors = new Set(
    literals.flatMap((literal) => (literal.kind === "apply" && functorOf(literal.callee)) || []),
  );
  const types: Type[] = [
    ...[...relations.keys()].flatMap(({ columns }) => columns.map(({ type }) => type)),
    ...[...functors].flatMap(({ parameters, result }) => [...parameters.map(({ type }) => type), result]),
    ...literals.flatMap((literal) => (literal.kind === "construct" ? [literal.type] : [])),
  ];

  const blocks = [
    [`${generatedMarker}${visibleLine(program.name)}, as Soufflé.`, ...(program.decisions ? [usage] : [])],
    typeDeclarations(types, names),
    [...functors].map((functor) => functorDeclaration(functor, names)),
    ...[...relations].map(([relation, rules]) => [
      relationDeclaration(relation, names),
      ...(relation.supplied && rules.length === 0 ? [`.input ${names.relations.of(relation)}(${csv})`] : []),
      ...(outputs.has(relation) ? [`.output ${names.relations.of(relation)}(${csv})`] : []),
      ...definition(rules, names),
    ]),
  ];
  return `${blocks
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.join("\n"))
    .join("\n\n")}\n`;
}
