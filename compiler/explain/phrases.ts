// The phrases that the long and the short form share.
import type { RuleLocation } from "../../runtime/decision.ts";
import type { Binding, Miss, Path } from "./explanation.ts";
import { brief } from "./wording.ts";

const longestPath = 8;

export function place({ file, line }: RuleLocation): string {
  return `${file}:${line}`;
}

export function indent(lines: readonly string[]): string[] {
  return lines.map((line) => `  ${line}`);
}

export function withBindings(text: string, bindings: readonly Binding[]): string {
  const values = bindings.map(({ name, value }) => `${name} = ${brief(value, 80)}`).join(", ");
  return values === "" || values === text ? text : `${text}  // ${values}`;
}

/** The IDs that are shown of a path. */
export function ends({ messages }: Path): readonly string[] {
  if (messages.length <= longestPath) return messages;
  return [...messages.slice(0, 3), `(${messages.length - 6} more)`, ...messages.slice(-3)];
}

function pathLine(path: Path): string {
  const shown = ends(path).join(" -> ");
  return path.reachesAction ? `path: ${shown} -> this call` : `outside this call's ancestry: ${shown}`;
}

/** At most `most` paths, and a count of the rest. */
export function pathLines(paths: readonly Path[], most: number): string[] {
  const lines = paths.slice(0, most).map(pathLine);
  return paths.length <= most ? lines : [...lines, `and ${paths.length - most} more`];
}

/** The miss, its cause, and so on. */
export function chainOf(miss: Miss): Miss[] {
  return [miss, ...(miss.cause ? chainOf(miss.cause) : [])];
}

/** A miss without the conditions that held. */
export function causeLines(miss: Miss, lead = "stopped at"): string[] {
  const { rule, failed, bindings, notes, cause, obstacle } = miss;
  const why = [...notes, ...pathLines(obstacle?.paths ?? [], 2), ...(cause ? causeLines(cause) : [])];
  return [
    withBindings(`${place(rule)} ${lead} \`${failed}\``, notes.length > 0 ? [] : bindings),
    ...indent(why),
  ];
}
