import { createHash } from "node:crypto";
import { inspect } from "node:util";

/** A handler's value as the text of its message. */
export function textOf(value: unknown): string {
  if (typeof value === "string") return value;
  try {
    return JSON.stringify(value) ?? "";
  } catch {
    // The call has run, so a cycle or a BigInt must not lose its result.
    return inspect(value, { depth: null, maxArrayLength: null, maxStringLength: null });
  }
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : textOf(error);
}

export function digest(...parts: readonly unknown[]): string {
  return createHash("sha256").update(JSON.stringify(parts)).digest("base64url").slice(0, 27);
}

export function withoutSpaces(text: string): string {
  return text.replace(/\s+/g, "");
}

/** What middleware leaves of a reply when it takes out reasoning such as `<think>…</think>`, without spaces. */
export function answerIn(reply: string): string | undefined {
  const tag = /<\/([\w:-]+)>/.exec(reply)?.[1];
  if (tag === undefined) return undefined;
  const sections = reply.split(`</${tag}>`);
  const last = sections.pop();
  // A model may begin inside the tag.
  const kept = sections.map((section) => section.slice(0, Math.max(0, section.indexOf(`<${tag}>`))));
  return withoutSpaces(kept.join("") + last);
}
