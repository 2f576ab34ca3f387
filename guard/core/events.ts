// What a host reports, in terms that are the same for every host.
import { z } from "zod";
import type { HostCall } from "./graph/calls.ts";
import type { Output } from "./graph/outputs.ts";
import { isObject, type JsonObject } from "./json.ts";

/** An output, with its call as it really ran. */
export type CallResult = Omit<Output, "callId"> & { readonly call: HostCall };

export type News =
  /** A conversation is opened, resumed or compacted, so its instruction files are read again. */
  | { readonly kind: "start" }
  | { readonly kind: "end" }
  /** `agent` is the role of a notice that arrives as a prompt, though no person wrote it. */
  | { readonly kind: "prompt"; readonly text: string; readonly role: "user" | "agent" }
  /** Without `text`, the file is read from disk. */
  | { readonly kind: "instructions"; readonly path: string; readonly text?: string }
  /** The one kind that gets a verdict. A trial is judged, but will not run. */
  | { readonly kind: "call"; readonly call: HostCall; readonly isTrial?: boolean }
  | { readonly kind: "results"; readonly results: readonly CallResult[] }
  /** The event's `agent` is about to start. */
  | { readonly kind: "agent-start" }
  /** The event's `agent` has answered its parent. */
  | {
      readonly kind: "agent-stop";
      readonly answer?: string | undefined;
      readonly transcript?: string | undefined;
    }
  /** The user has answered, in a dialog of the host's, an approval that the guard offered. */
  | { readonly kind: "answer"; readonly approval: string; readonly approved: boolean }
  /** Nothing that the core records. The transcript is still read, which is where rewinds show. */
  | { readonly kind: "other" };

export interface HostEvent {
  readonly news: News;
  /** The ID of the conversation, which its sub-agents share. */
  readonly session: string;
  /** The sub-agent that it is about. Absent in the main conversation. */
  readonly agent?: string | undefined;
  readonly agentType?: string | undefined;
  readonly cwd?: string | undefined;
  /** The transcript that the event names. */
  readonly transcript?: string | undefined;
  readonly permissionMode?: string | undefined;
  /** What the host sent, for its own code to read. */
  readonly original: JsonObject;
}

/** Input that is not an event of the host. It blocks. */
export class EventError extends Error {}

/** `value` as the schema reads it. Throws an `EventError` that names the fields at fault. */
export function parsedEvent<Value>(schema: z.ZodType<Value>, value: unknown): Value {
  const result = schema.safeParse(value);
  if (result.success) return result.data;
  const problems = result.error.issues.map(
    ({ path, message }) => `${path.join(".") || "the event"}: ${message}`,
  );
  throw new EventError(problems.join("; "));
}

/** A field that a host may leave out, or give as `null` or "". */
export const optionalText = z
  .string()
  .nullish()
  .transform((text) => text || undefined)
  .optional();

/** Kept as they came: a copy would lose a key named `__proto__`. */
export const callArguments = z.custom<JsonObject>(isObject, "expected an object");
