// Finds the simple commands in the parser's tree.
import { type Command, type For, forEachChild, type Pipeline, type SyntaxNode } from "unbash";
import { literalWord, SimpleCommand, scopeIn, withRedirections } from "./command.ts";
import { launch } from "./launch.ts";
import type { ShellAssignment, ShellRedirection, ShellScope, ShellWord } from "./model.ts";
import { type Place, readAssignment, readExpansions, readRedirection, readWord } from "./words.ts";

function readCommand(node: Command, words: ShellWord[], place: Place): void {
  const assignments: ShellAssignment[] = [];
  const redirections: ShellRedirection[] = [];
  for (const part of node.prefix) {
    if (part.type === "Assignment") assignments.push(readAssignment(part, place));
    else redirections.push(readRedirection(part, place));
  }
  if (node.name) words.push(readWord(node.name, place));
  for (const part of node.suffix) {
    if (part.type === "Word" || part.type === "Assignment") words.push(readWord(part, place));
    else redirections.push(readRedirection(part, place));
  }
  launch(
    place.reading,
    new SimpleCommand(words, 0, assignments, withRedirections(place.around, redirections)),
  );
}

function readPipeline(node: Pipeline, place: Place): void {
  const { commands } = place.reading.analysis;
  const [first] = node.commands;
  const isTimed = node.prefixes.some(({ type }) => type === "Time");
  // To Bash `time` is a keyword with one option. Other shells run the program, which has more.
  const hasTimeOptions = isTimed && first?.type === "Command" && first.name?.value.startsWith("-");
  if (isTimed && !hasTimeOptions)
    commands.push(new SimpleCommand([literalWord("time")], 0, [], place.around));
  const isPiped = node.commands.length > 1;
  let stagePlace = isPiped ? inside(place, "subshell") : place;
  for (const stage of node.commands) {
    const start = commands.length;
    if (hasTimeOptions && stage === first) readCommand(first, [literalWord("time")], stagePlace);
    else readStatements(stage, stagePlace);
    const { parent, redirected } = place.around;
    const scope = scopeIn(place.around, "subshell");
    stagePlace = { ...place, around: { parent, redirected, scope, pipedFrom: commands.slice(start) } };
  }
}

function readLoop({ name, wordlist = [], body }: For, place: Place): void {
  const variable = readWord(name, place).value;
  const turns = wordlist.map((word) => ({ name: variable, value: readWord(word, place) }));
  place.reading.analysis.commands.push(new SimpleCommand([], 0, turns, place.around));
  readStatements(body, place);
}

function inside(place: Place, kind: ShellScope["kind"]): Place {
  return { ...place, around: { ...place.around, scope: scopeIn(place.around, kind) } };
}

function placeInside(node: SyntaxNode, place: Place): Place {
  if (node.type === "AndOr" && !node.operators.includes("||")) return inside(place, "chain");
  const forks = node.type === "Subshell" || (node.type === "Statement" && node.background);
  return forks ? inside(place, "subshell") : place;
}

export function readStatements(node: SyntaxNode, place: Place): void {
  place.reading.budget.descend();
  if (node.type === "Command") readCommand(node, [], place);
  else if (node.type === "Pipeline") readPipeline(node, place);
  else if (node.type === "For") readLoop(node, place);
  else if (node.type === "Redirected") {
    const redirections = node.redirects.map((redirection) => readRedirection(redirection, place));
    readStatements(node.command, { ...place, around: withRedirections(place.around, redirections) });
  } else if (node.type === "Word" || (node.type.startsWith("Arithmetic") && node.type !== "ArithmeticFor")) {
    readExpansions(node, "", "", place);
  } else {
    const inner = placeInside(node, place);
    forEachChild(node, (child) => readStatements(child, inner));
  }
  place.reading.budget.ascend();
}
