import type { Annotation, Comment, Item, Rule, SourceFile } from "./tree.ts";

/** These stand alone, or before a remark. */
export const flagAnnotations: readonly string[] = ["ask", "broad"];

/** These take a colon and a text. Each meaning is listed with its names. */
const textMeanings = {
  message: ["deny_message", "message", "reason"],
  suggestion: ["suggestion", "fix", "hint"],
  toolPattern: ["tool_pattern"],
  urlPattern: ["url_pattern"],
  requires: ["requires"],
};

export type Meaning = keyof typeof textMeanings;

export const meanings = Object.keys(textMeanings) as readonly Meaning[];

export const textAnnotations: readonly string[] = Object.values(textMeanings).flat();

/** A rule's annotations of one meaning. Except for `requires`, the last is the one that counts. */
export function annotationsFor({ annotations }: Rule, meaning: Meaning): Annotation[] {
  return annotations.filter(({ name }) => textMeanings[meaning].includes(name));
}

/** `@requires: a manager's consent` is prose, and must not deny every call for want of such a fact. */
const factNames = /^[^\s,]+(?:\s*,\s*[^\s,]+)*$/;

/** The names of the facts that an action must come with. */
export function requiredFacts(rule: Rule): string[] {
  const names = annotationsFor(rule, "requires").flatMap(({ text }) => text.split(/\s*,\s*/));
  return [...new Set(names.map((name) => name.replace(/^(["`])(.+)\1$/, "$2")))];
}

export interface Marked extends Annotation {
  /** False for `@ask the user` or `@reason` with no text, which have no effect. */
  readonly wellFormed: boolean;
}

/** Reads a `//` comment that begins with `@name`, wherever it stands. */
export function readAnnotation({ text: comment, span }: Comment): Marked | undefined {
  const [, name, rest = ""] = /^\/\/+\s*@(\w+)(.*)$/s.exec(comment) ?? [];
  if (name === undefined) return undefined;
  const isFlag = flagAnnotations.includes(name);
  // The hyphen of `@ask-user` is part of a word.
  const separator = (isFlag ? /^(?:\s*(?:$|:|[–—]|--+)|\s+-|-(?!\S))/ : /^\s*:/).exec(rest);
  const text = rest.slice(separator?.[0].length).trim();
  const fits = name === "requires" ? factNames.test(text) : isFlag || text !== "";
  return { name, text, span, wellFormed: separator !== null && fits };
}

function onlySpaceBefore({ text }: SourceFile, start: number, column: number): boolean {
  return /^\s*$/.test(text.slice(start - column + 1, start));
}

export function standsAlone({ span }: Comment): boolean {
  return onlySpaceBefore(span.file, span.start, span.column);
}

/** For each item that begins its line, the unbroken run of `//` lines directly above it. */
export function commentsAbove(items: readonly Item[], comments: readonly Comment[]): Map<Item, Comment[]> {
  const byLine = new Map(
    comments
      .filter((comment) => comment.text.startsWith("//") && standsAlone(comment))
      .map((comment) => [comment.span.line, comment]),
  );
  const above = new Map<Item, Comment[]>();
  let previousEnd = 0;
  for (const item of items) {
    const run: Comment[] = [];
    for (
      let found = byLine.get(item.span.line - 1);
      found && found.span.start >= previousEnd;
      found = byLine.get(found.span.line - 1)
    ) {
      run.push(found);
    }
    if (run.length > 0) above.set(item, run.reverse());
    previousEnd = Math.max(previousEnd, item.span.end);
  }
  return above;
}

export function attachAnnotations(items: readonly Item[], comments: readonly Comment[]): Item[] {
  const above = commentsAbove(items, comments);
  return items.map((item) => {
    const run = above.get(item);
    if (item.kind !== "rule" || run === undefined) return item;
    const annotations = run.flatMap((comment): Annotation[] => {
      const found = readAnnotation(comment);
      return found?.wellFormed ? [{ name: found.name, text: found.text, span: found.span }] : [];
    });
    return { ...item, annotations };
  });
}
