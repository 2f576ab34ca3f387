// What the formats share: a message is a role and a list of parts, each of which is text, a call or a result.
import { type Fields, objectOf, quote, stringOf, wrongType } from "../../../runtime/input/fields.ts";
import type { LoggedCall, LoggedResult, Skip, Speech, Turn } from "../turn.ts";
import type { FormatName } from "./names.ts";

export interface Format {
  readonly name: FormatName;
  /** Whether the message has something that only this format has. */
  marks(message: Fields): boolean;
  read(message: Fields, skip: Skip): Turn[];
}

/** `step` divides two replies that are written as one message. */
export type Piece = string | LoggedCall | LoggedResult | { readonly kind: "step" };

/** Gives nothing for a part that it does not know. */
export type PartReader = (part: Fields, type: string, skip: Skip) => readonly Piece[] | undefined;

export function isObject(value: unknown): value is Fields {
  return typeof value === "object" && value !== null && Object.getPrototypeOf(value) === Object.prototype;
}

/** For an object that may be absent. */
export function fieldsIn(value: unknown): Fields {
  return isObject(value) ? value : {};
}

/** A list that may be absent. */
export function listIn(value: unknown, what: string): readonly unknown[] {
  if (value === undefined || value === null) return [];
  if (!Array.isArray(value)) throw wrongType(what, "a list", value);
  return value;
}

/** An ID or a name, which a log may give as a number. */
export function nameIn(value: unknown): string | undefined {
  return typeof value === "number" ? String(value) : typeof value === "string" && value ? value : undefined;
}

/** The value of a JSON text. Anything else is given back as it is. */
export function parsed(value: unknown): unknown {
  if (typeof value !== "string" || !/^\s*[[{"]/.test(value)) return value;
  try {
    return JSON.parse(value);
  } catch {
    return value;
  }
}

export function hasPart(parts: unknown, test: (type: string, part: Fields) => boolean): boolean {
  return Array.isArray(parts) && parts.some((part) => isObject(part) && test(String(part.type), part));
}

const roles: ReadonlyMap<unknown, Speech["role"]> = new Map([
  ["system", "system"],
  ["developer", "system"],
  ["user", "user"],
  ["human", "user"],
  ["assistant", "assistant"],
  ["ai", "assistant"],
  ["model", "assistant"],
  // Beside its results, a tool message holds nothing that a person or the model said.
  ["tool", "agent"],
] as const);

export function roleOf(role: unknown): Speech["role"] {
  const known = roles.get(typeof role === "string" ? role.toLowerCase() : role);
  if (known === undefined) throw wrongType("`role`", "system, developer, user, assistant or tool", role);
  return known;
}

/** `JSON.parse` would round such a number, and two IDs could become one. */
const longNumber = /[:,[]\s*-?\d{16}/;

export function callOf(id: unknown, tool: unknown, written: unknown): LoggedCall {
  const isText = typeof written === "string";
  const value = isText && !longNumber.test(written) ? parsed(written.trim() || "{}") : (written ?? {});
  const args = isText && !isObject(value) ? written : value;
  return { kind: "call", id: nameIn(id), tool: stringOf(tool, "the tool's name"), args };
}

export function byProvider(call: LoggedCall): LoggedCall {
  return { ...call, byProvider: true };
}

export const textTypes: ReadonlySet<unknown> = new Set(["text", "input_text", "output_text"]);

export function skipPart(type: unknown, skip: Skip): [] {
  skip(`parts of type ${quote(String(type))}`);
  return [];
}

export function piecesOf(content: unknown, skip: Skip, read?: PartReader): Piece[] {
  if (content === undefined || content === null) return [];
  if (typeof content === "string") return [content];
  if (!Array.isArray(content)) throw wrongType("a message's content", "text or a list of parts", content);
  return content.flatMap((written): readonly Piece[] => {
    if (typeof written === "string") return [written];
    const part = objectOf(written, "each part of a message");
    const type = stringOf(part.type, "the `type` of a part");
    const pieces = read?.(part, type, skip);
    if (pieces !== undefined) return pieces;
    if (textTypes.has(type)) return [stringOf(part.text, "the `text` of a part")];
    if (type === "refusal") return [stringOf(part.refusal, "`refusal`")];
    // To pass over a call would hide it from the policy.
    if (/^(tool|function)[-_](use|call|result)/.test(type)) {
      throw new TypeError(`a part of type ${quote(type)} does not belong in a message of this format`);
    }
    return skipPart(type, skip);
  });
}

/** A result ends a speech, so that what follows it in the same message depends on it. */
export function turnsOf(role: Speech["role"], pieces: readonly Piece[], agent?: string): Turn[] {
  const turns: Turn[] = [];
  let texts: string[] = [];
  let calls: LoggedCall[] = [];
  const endSpeech = (): void => {
    // A reply's parts are cut anywhere, as around a citation. A prompt's are separate texts.
    const text = texts.join(role === "assistant" ? "" : "\n");
    if (text !== "" || calls.length > 0) turns.push({ kind: "speech", role, text, calls, agent });
    [texts, calls] = [[], []];
  };
  for (const piece of pieces) {
    if (typeof piece === "string") texts.push(piece);
    else if (piece.kind === "call") calls.push(piece);
    else {
      endSpeech();
      if (piece.kind === "result") turns.push(piece);
    }
  }
  endSpeech();
  // A picture alone is still the user's latest word.
  return turns.length === 0 && role === "user" ? [{ kind: "speech", role, text: "", calls }] : turns;
}
