// Tests of text that cannot mean what they say.
import type { Expression, Rule } from "../../grammar/tree.ts";
import { descendants, type Node, partsOf } from "../../grammar/walk.ts";
import { Failure } from "../../runtime/evaluator/failure.ts";
import { match } from "../../stdlib/functors/match.ts";
import { argumentsSwapped, patternInvalid } from "../diagnostics/catalogue/warnings.ts";
import type { Diagnostic } from "../diagnostics/diagnostic.ts";
import { rulesIn, type Subject } from "./subject.ts";

const searchFunctors = ["str_contains", "str_starts_with"];

/** The longest pattern that is compiled just to see whether it can be. */
const longestPattern = 10_000;

interface Search {
  readonly name: string;
  readonly part: Expression | undefined;
  readonly text: Expression | undefined;
}

function searchIn(node: Node): Search | undefined {
  if (node.kind === "contains" || node.kind === "match")
    return { name: node.kind, part: node.left, text: node.right };
  if (node.kind !== "functor" || !searchFunctors.includes(node.name.text)) return undefined;
  return { name: `@${node.name.text}`, part: node.args[1], text: node.args[0] };
}

function swappedIn(rule: Rule): Diagnostic[] {
  const nodes = descendants(partsOf(rule));
  const callArguments = new Set(
    nodes.flatMap((node) => {
      const field = node.kind === "branch" && node.name.text === "CallTool" ? node.fields[1] : undefined;
      return field?.kind === "variable" ? field.name : [];
    }),
  );
  // A pattern from a table of facts may well be tried on a constant. A message or a call's arguments are not.
  const isInput = (part: Expression): boolean =>
    descendants([part]).some((node) =>
      node.kind === "field"
        ? node.field.text === "contents"
        : node.kind === "variable" && callArguments.has(node.name),
    );
  return nodes.flatMap((node) => {
    const { name = "", part, text } = searchIn(node) ?? {};
    return text?.kind === "string" && part && isInput(part) ? argumentsSwapped.at(node.span, { name }) : [];
  });
}

export function swappedArguments({ ownTrees }: Subject): Diagnostic[] {
  return rulesIn(ownTrees).flatMap(swappedIn);
}

export function invalidPatterns({ ownTrees }: Subject): Diagnostic[] {
  return descendants(rulesIn(ownTrees).flatMap(partsOf)).flatMap((node) => {
    if (node.kind !== "match" || node.left.kind !== "string") return [];
    const { value, span } = node.left;
    const outcome = value.length > longestPattern ? 0 : match(value, "");
    return outcome instanceof Failure ? patternInvalid.at(span, { failure: outcome.message }) : [];
  });
}
