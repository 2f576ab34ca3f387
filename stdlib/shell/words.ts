// Turns the parser's words, assignments and redirections into the model's.
import {
  type Assignment,
  forEachChild,
  type HereDoc,
  type ParsedScript,
  type Redirection,
  type SyntaxNode,
  type Word,
} from "unbash";
import { literalWord, type Surroundings, scopeIn } from "./command.ts";
import type { Reading } from "./launch.ts";
import type { ShellAssignment, ShellRedirection, ShellSource, ShellWord, Substitution } from "./model.ts";

export interface ScriptReading extends Reading {
  readScript(script: ParsedScript, place: Place): void;
}

export interface Place {
  readonly reading: ScriptReading;
  /** What the positions of the nodes here refer to. */
  readonly source: ShellSource;
  readonly around: Surroundings;
}

interface Draft extends ShellWord {
  expands: boolean;
  lastSegmentExpands: boolean;
  substitutions: readonly Substitution[];
}

/** In arithmetic, single quotes do not stop a substitution. */
type Quoting = "none" | "quoted" | "arithmetic";

const noSubstitutions: readonly Substitution[] = [];

function substitute(
  opener: Substitution["opener"],
  word: Draft,
  place: Place,
  read: (around: Surroundings) => void,
): void {
  const { commands } = place.reading.analysis;
  const { parent, pipedFrom, hereTexts } = place.around;
  const first = commands.length;
  const scope = scopeIn(place.around, "subshell");
  read(opener === ">(" ? { parent, scope, pipedFrom: [] } : { parent, scope, pipedFrom, hereTexts });
  if (word.substitutions === noSubstitutions) word.substitutions = [];
  (word.substitutions as Substitution[]).push({ opener, commands: commands.slice(first) });
}

function noteExpansion(word: Draft, place: Place, isNamed: boolean): void {
  word.expands = true;
  word.lastSegmentExpands = true;
  if (isNamed) place.reading.analysis.expandsNames = true;
}

function scan(node: SyntaxNode, word: Draft, quoting: Quoting, place: Place): void {
  const { analysis, budget } = place.reading;
  const scanChildren = (inner: Quoting): void => {
    budget.descend();
    forEachChild(node, (child) => scan(child, word, inner, place));
    budget.ascend();
  };
  switch (node.type) {
    case "Word":
    case "ArithmeticWord":
      if (node.parts) scanChildren(node.type === "Word" || quoting === "quoted" ? quoting : "arithmetic");
      else if (quoting !== "quoted") analysis.unquoted.push(node.value);
      break;
    case "Literal":
    case "SingleQuoted":
    case "AnsiCQuoted":
      if (node.value.includes("/")) word.lastSegmentExpands = false;
      if (node.type === "Literal" && quoting !== "quoted") analysis.unquoted.push(node.value);
      if (node.type === "SingleQuoted" && quoting === "arithmetic" && /\$\(|`/.test(node.value)) {
        substitute("$(", word, place, (around) => place.reading.readText(`_="${node.value}"`, around));
      }
      break;
    case "BraceExpansion":
    case "ExtendedGlob":
      budget.spend(node.text.length);
      if (node.parts) scanChildren(quoting);
      else if (quoting !== "quoted") analysis.unquoted.push(node.text);
      break;
    case "DoubleQuoted":
    case "LocaleString":
    case "HereDocBody":
      scanChildren("quoted");
      break;
    case "SimpleExpansion":
      noteExpansion(word, place, /^\$(?:\\\n)*[A-Za-z_]/.test(node.text));
      break;
    case "ParameterExpansion":
    case "ArithmeticExpansion":
      budget.spend(node.text.length);
      if (node.type === "ParameterExpansion" && quoting !== "quoted") {
        analysis.unquoted.push(node.parameter, node.operation?.operator ?? "");
      }
      scanChildren(node.type === "ArithmeticExpansion" && quoting === "quoted" ? "arithmetic" : quoting);
      noteExpansion(word, place, node.type === "ParameterExpansion");
      break;
    case "CommandExpansion":
    case "ArithmeticCommandExpansion":
    case "ProcessSubstitution": {
      budget.spend(node.text.length);
      place.source.live.fill(0, node.pos, node.end);
      const { script } = node;
      if (!script) throw new RangeError("the parser gave up on a substitution");
      const opener = node.type === "ProcessSubstitution" ? (`${node.operator}(` as const) : "$(";
      substitute(opener, word, place, (around) => place.reading.readScript(script, { ...place, around }));
      if (opener === "$(") noteExpansion(word, place, true);
      break;
    }
    default:
      scanChildren(quoting);
  }
}

/** Reads the expansions in `node`, which stands for `value`. */
export function readExpansions(node: SyntaxNode, text: string, value: string, place: Place): ShellWord {
  const word: Draft = {
    text,
    value,
    expands: false,
    lastSegmentExpands: false,
    substitutions: noSubstitutions,
  };
  place.reading.budget.countWord();
  place.source.live.fill(1, node.pos, node.end);
  scan(node, word, "none", place);
  return word;
}

/** After `export` and its like, the parser gives an argument as an assignment. */
export function readWord(node: Word | Assignment, place: Place): ShellWord {
  if (node.type === "Word") return readExpansions(node, node.text, node.value, place);
  const isPlain = node.value.type === "Word" && !node.index;
  const value = isPlain ? `${node.name}${node.append ? "+=" : "="}${node.value.value}` : node.text;
  return readExpansions(node, node.text, value, place);
}

export function readAssignment(node: Assignment, place: Place): ShellAssignment {
  const text = place.source.text.slice(node.value.pos, node.value.end);
  const value = node.value.type === "Word" ? node.value.value : text;
  return { name: node.name, value: readExpansions(node, text, value, place) };
}

function readHereDoc({ operator, delimiter, body }: HereDoc, place: Place): ShellWord {
  const text = operator === "<<-" ? body.text.replace(/(^|\n)\t+/g, "$1") : body.text;
  if (delimiter?.quoted) return literalWord(text);
  if (delimiter) place.reading.analysis.unquoted.push(delimiter.value);
  return readExpansions(body, body.text, text.replace(/\\(?:\n|([$`\\]))/g, "$1"), place);
}

export function readRedirection(node: Redirection, place: Place): ShellRedirection {
  const { operator } = node;
  const descriptor =
    node.descriptor?.type === "FileDescriptor" ? node.descriptor.value : node.descriptor?.name;
  if (node.type === "HereDoc") return { operator, descriptor, target: readHereDoc(node, place) };
  return { operator, descriptor, target: node.target ? readWord(node.target, place) : literalWord("") };
}
