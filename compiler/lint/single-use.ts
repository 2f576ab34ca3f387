import { placesOfVariablesIn } from "../../grammar/placeholders.ts";
import type { Rule } from "../../grammar/tree.ts";
import { descendants, partsOf } from "../../grammar/walk.ts";
import { groupBy } from "../core/group-by.ts";
import { literalsIn, patternsOf } from "../core/literals.ts";
import { variableUsedOnce } from "../diagnostics/catalogue/warnings.ts";
import type { Diagnostic } from "../diagnostics/diagnostic.ts";
import { nearest } from "../diagnostics/nearest.ts";
import { rulesIn, type Subject } from "./subject.ts";

/** Any two shorter names are alike. */
const shortestMisspelling = 4;

function singleUses(rule: Rule, isText: (name: string) => boolean): Diagnostic[] {
  const nodes = descendants(partsOf(rule));
  const variables = nodes.filter((node) => node.kind === "variable");
  const aggregated = new Set(descendants(nodes.filter((node) => node.kind === "aggregate")));
  const outerNames = new Set(variables.filter((use) => !aggregated.has(use)).map((use) => use.name));
  const shown = rule.annotations.flatMap(({ text }) => placesOfVariablesIn(text)).map(({ name }) => name);
  return [...groupBy(variables, (use) => use.name)].flatMap(([name, [use, another]]) => {
    if (!use || another || name.startsWith("_") || shown.includes(name)) return [];
    const meant = name.length < shortestMisspelling ? undefined : nearest(name, outerNames);
    // In an aggregate a name tells rows apart, so one use is enough unless it looks like a slip.
    if (aggregated.has(use) && meant === undefined) return [];
    return variableUsedOnce.at(use.span, { name, meant, isText: isText(name) });
  });
}

export function singleUseVariables({ program, ownTrees }: Subject): Diagnostic[] {
  const lowered = groupBy(program.rules, ({ source }) => source.span);
  return rulesIn(ownTrees).flatMap((rule) =>
    singleUses(rule, (name) =>
      literalsIn(lowered.get(rule.span)?.at(-1)?.body ?? [])
        .flatMap(patternsOf)
        .some((term) => term?.kind === "variable" && term.name === name && term.type === "symbol"),
    ),
  );
}
