// Tests of text that cannot mean what they say.
import type { Expression, Rule } from "../../grammar/tree.ts";
import { descendants, type Node, partsOf } from "../../grammar/walk.ts";
import { Failure } from "../../runtime/evaluator/failure.ts";
import { builtinFunctors } from "../../stdlib/catalogue.ts";
import { match } from "../../stdlib/functors/match.ts";
import {
  argumentsSwapped,
  commandUnextracted,
  patternBackspace,
  patternInvalid,
} from "../diagnostics/catalogue/warnings.ts";
import type { Diagnostic } from "../diagnostics/diagnostic.ts";
import { rulesIn, type Subject } from "./subject.ts";

/** The built-in functors that look for their second argument in their first. */
const searchFunctor = /^(str_contains|str_starts_with|json_\w+|cmd_\w+)$/;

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
  if (node.kind !== "functor") return undefined;
  const [name, [text, part]] = [node.name.text, node.args];
  if (!builtinFunctors.has(name) || !searchFunctor.test(name)) return undefined;
  // A constant in JSON may well be a table to look the input up in.
  const isTable = name.startsWith("json_") && text?.kind === "string" && /^\s*[[{]/.test(text.value);
  return isTable ? undefined : { name: `@${name}`, part, text };
}

/** The variables that stand for a call's arguments. */
function callArgumentsIn(nodes: readonly Node[]): Set<string> {
  return new Set(
    nodes.flatMap((node) => {
      const field = node.kind === "branch" && node.name.text === "CallTool" ? node.fields[1] : undefined;
      return field?.kind === "variable" ? field.name : [];
    }),
  );
}

function swappedIn(rule: Rule): Diagnostic[] {
  const nodes = descendants(partsOf(rule));
  const callArguments = callArgumentsIn(nodes);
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

export function unextractedCommands({ ownTrees }: Subject): Diagnostic[] {
  return rulesIn(ownTrees).flatMap((rule) => {
    const nodes = descendants(partsOf(rule));
    const callArguments = callArgumentsIn(nodes);
    return nodes.flatMap((node) => {
      if (node.kind !== "functor" || builtinFunctors.get(node.name.text)?.family !== "shell") return [];
      const [command] = node.args;
      if (command?.kind !== "variable" || !callArguments.has(command.name)) return [];
      return commandUnextracted.at(node.span, { name: node.name.text, args: command.name });
    });
  });
}

export function invalidPatterns({ ownTrees }: Subject): Diagnostic[] {
  return descendants(rulesIn(ownTrees).flatMap(partsOf)).flatMap((node) => {
    const isEach = node.kind === "functor" && node.name.text === "each_match";
    const pattern = node.kind === "match" ? node.left : isEach ? node.args[0] : undefined;
    if (pattern?.kind !== "string") return [];
    const { value, span } = pattern;
    if (value.includes("\b")) return patternBackspace.at(span);
    const outcome = value.length > longestPattern ? 0 : match(value, "");
    return outcome instanceof Failure ? patternInvalid.at(span, { failure: outcome.message }) : [];
  });
}
