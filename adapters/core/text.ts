import { createHash } from "node:crypto";
import { inspect } from "node:util";
import type { Decision } from "../../runtime/index.ts";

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

/** What the model reads in place of a result. */
export function denialText(tool: string, decision: Decision): string {
  const reasons = decision.reasons.map(({ message, suggestion }) =>
    suggestion === "" ? `- ${message}` : `- ${message} (Suggestion: ${suggestion})`,
  );
  return [`The call to ${tool} was denied and did not run.`, ...reasons].join("\n");
}
