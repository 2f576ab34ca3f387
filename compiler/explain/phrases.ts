// The phrases that the long and the short form share.
import type { RuleLocation } from "../../runtime/decision.ts";
import type { Binding, Finding, Path, RuleMiss } from "./explanation.ts";
import { shorten } from "./wording.ts";

const longestPath = 8;

export function place({ file, line }: RuleLocation): string {
  return `${file}:${line}`;
}

export function indent(lines: readonly string[]): string[] {
  return lines.map((line) => `  ${line}`);
}

export function withBindings(text: string, bindings: readonly Binding[]): string {
  if (bindings.length === 0) return text;
  return `${text}  // ${bindings.map(({ name, value }) => `${name} = ${shorten(value, 80)}`).join(", ")}`;
}

/** The IDs that are shown of a path. */
export function ends({ messages }: Path): readonly string[] {
  if (messages.length <= longestPath) return messages;
  return [...messages.slice(0, 3), `(${messages.length - 6} more)`, ...messages.slice(-3)];
}

export function pathLine(path: Path): string {
  const shown = ends(path).join(" -> ");
  return path.reachesAction ? `path: ${shown} -> this call` : `outside this call's ancestry: ${shown}`;
}

export function outcome({ effect, message }: Finding | RuleMiss): string {
  return message ? `${effect}: ${message}` : effect;
}

/** At most `most` lines, and a count of the rest. */
export function firstOf(lines: readonly string[], most: number): readonly string[] {
  return lines.length <= most ? lines : [...lines.slice(0, most), `and ${lines.length - most} more`];
}
