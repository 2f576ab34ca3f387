// Edits of a JSON file that touch no byte outside what they add or remove. Removing undoes adding exactly.
// jsonc-parser's own `modify` reformats the neighbouring lines, so only its tree is used.
import { createScanner, findNodeAtLocation, type JSONPath, type Node, parseTree } from "jsonc-parser";
import { withoutMark } from "./parse.ts";

function nodeAt(text: string, path: JSONPath): Node {
  const root = parseTree(withoutMark(text), [], { allowTrailingComma: true });
  const node = root && findNodeAtLocation(root, path);
  if (!node) throw new Error(`the settings have no ${path.join(".")}`);
  return node;
}

function endOf(node: Node): number {
  return node.offset + node.length;
}

/** The place of the comma that follows `offset`, comments aside. */
function commaAfter(text: string, offset: number): number | undefined {
  const scanner = createScanner(text, true);
  scanner.setPosition(offset);
  scanner.scan();
  return text[scanner.getTokenOffset()] === "," ? scanner.getTokenOffset() : undefined;
}

function spaceBefore(text: string, offset: number): number {
  return text.slice(0, offset).trimEnd().length;
}

/** Appends `value` to the array at `path`, or as `key` to the object there. `text` is plain JSON. */
export function append(text: string, path: JSONPath, value: unknown, key?: string): string {
  const container = nodeAt(text, path);
  const unit = /^[ \t]+(?=")/m.exec(text)?.[0] ?? "  ";
  const lineAt = (depth: number): string => (text.includes("\r\n") ? "\r\n" : "\n") + unit.repeat(depth);
  const member = `${key === undefined ? "" : `${JSON.stringify(key)}: `}${JSON.stringify(value, undefined, unit)}`;
  const added = `\n${member}`.replaceAll("\n", lineAt(path.length + 1));

  const close = endOf(container) - 1;
  const at = spaceBefore(text, close);
  if (!container.children?.length)
    return text.slice(0, at) + added + (at === close ? lineAt(path.length) : "") + text.slice(at);
  return `${text.slice(0, at)},${added}${text.slice(at)}`;
}

/** Removes the array element or object member at `path`, with its comma. */
export function remove(text: string, path: JSONPath): string {
  const value = nodeAt(text, path);
  const member = value.parent?.type === "property" ? value.parent : value;
  const siblings = member.parent?.children ?? [];
  const previous = siblings[siblings.indexOf(member) - 1];
  let before = text.slice(0, spaceBefore(text, member.offset));
  let after = text.slice(endOf(member));

  const ownComma = commaAfter(text, endOf(member));
  const earlierComma = previous && commaAfter(text, endOf(previous));
  if (ownComma !== undefined) after = text.slice(endOf(member), ownComma) + text.slice(ownComma + 1);
  else if (earlierComma !== undefined)
    before = before.slice(0, earlierComma) + before.slice(earlierComma + 1);
  if (/[[{]$/.test(before) && /^\s*[\]}]/.test(after)) after = after.trimStart();
  // What follows must not join a line comment.
  const swallowed = /\/\/[^\n"]*$/.test(before) && !/^[ \t]*\r?\n/.test(after);
  return before + (swallowed ? "\n" : "") + after;
}
