// Hover, definitions, references and renaming: all start from the symbol under the cursor.
import {
  ErrorCodes,
  type Hover,
  MarkupKind,
  type Position,
  ResponseError,
  TextEdit,
  type WorkspaceEdit,
} from "vscode-languageserver";
import { type Outline, outline, type Place, type PolicySymbol } from "../compiler/index.ts";
import { holds, rangeOf, uriOf } from "./places.ts";

export interface Mention {
  readonly symbol: PolicySymbol;
  readonly place: Place;
}

export function mentionAt(policy: Outline, file: string, position: Position): Mention | undefined {
  for (const symbol of policy.contents().symbols) {
    const place = symbol.references.find((reference) => holds(reference, file, position));
    if (place) return { symbol, place };
  }
  return undefined;
}

/** A policy's comments are text, and must not become links or images in the editor. */
function asText(text: string): string {
  return text.replace(/`[^`\n]*`|[\\`*_[\]<>#!|~&]/g, (part) => (part.length > 1 ? part : `\\${part}`));
}

export function hoverAt(policy: Outline, file: string, position: Position): Hover | undefined {
  const mention = mentionAt(policy, file, position);
  if (!mention) return undefined;
  const { symbol, place } = mention;
  const rule = policy
    .contents()
    .rules.find((each) => each.file === file && each.line <= place.line && place.line <= each.lastLine);
  const isHead = symbol.kind === "relation" && symbol.definitions.some((each) => holds(each, file, position));
  const cost = isHead ? rule?.cost() : undefined;
  const parts = [
    `~~~~sasy\n${symbol.signature}\n~~~~`,
    asText(symbol.docs),
    cost && `Cost of this rule: ${asText(cost)}`,
  ];
  return {
    range: rangeOf(place),
    contents: { kind: MarkupKind.Markdown, value: parts.filter(Boolean).join("\n\n") },
  };
}

function refusal(message: string): ResponseError {
  return new ResponseError(ErrorCodes.InvalidRequest, message);
}

export function assertRenameable({ name, own }: PolicySymbol): void {
  if (!own) throw refusal(`\`${name}\` belongs to sasy's prelude or library, and cannot be renamed`);
}

/** Asks the parser, which knows the reserved words. */
function isName(text: string): boolean {
  const trial = outline(`.decl ${text}(a: number)\n${text}(${text}) :- ${text} = 1.`);
  return (
    /^[A-Za-z_?][\w?]*$/.test(text) &&
    !trial.diagnostics.some(({ code }) => /^(?:token|word|wildcard)_/.test(code))
  );
}

export function renaming(policy: Outline, symbol: PolicySymbol, newName: string): WorkspaceEdit {
  assertRenameable(symbol);
  if (!isName(newName)) throw refusal(`\`${newName}\` cannot be a name`);
  // Two relations or two variables that got one name would silently become one.
  const clashes = (other: PolicySymbol): boolean =>
    other !== symbol && other.name === newName && other.kind === symbol.kind && other.rule === symbol.rule;
  if (policy.contents().symbols.some(clashes))
    throw refusal(`there is a ${symbol.kind} named \`${newName}\` already`);
  const changes: Record<string, TextEdit[]> = {};
  for (const place of symbol.references) {
    const uri = uriOf(place.file);
    changes[uri] = [...(changes[uri] ?? []), TextEdit.replace(rangeOf(place), newName)];
  }
  return { changes };
}
