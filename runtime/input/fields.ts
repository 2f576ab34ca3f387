// Checks on values that come from a caller or a file. Each names the field at fault.
import type { Triple } from "../evaluator/world.ts";

export type Fields = Readonly<Record<string, unknown>>;

export function quote(text: string): string {
  return `\`${text.length > 200 ? `${text.slice(0, 200)}…` : text}\``;
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message || error.name : String(error);
}

export function wrongType(what: string, expected: string, value: unknown): TypeError {
  if (value === undefined) return new TypeError(`${what} is missing: it must be ${expected}`);
  const kind = Array.isArray(value)
    ? "a list"
    : typeof value === "object"
      ? "an object"
      : `a ${typeof value}`;
  const found = typeof value === "string" ? quote(value) : value === null ? "null" : kind;
  return new TypeError(`${what} must be ${expected}, not ${found}`);
}

export function unknownField(field: string, what: string, known: readonly string[]): TypeError {
  return new TypeError(`unknown field ${quote(field)} in ${what}; the fields are ${known.join(", ")}`);
}

export function objectOf(value: unknown, what: string): Fields {
  if (typeof value !== "object" || value === null || Array.isArray(value))
    throw wrongType(what, "an object", value);
  return value as Fields;
}

/** A misspelt field is an error, since passing over it would lose what it says. */
export function fieldsOf(value: unknown, what: string, known: readonly string[]): Fields {
  const fields = objectOf(value, what);
  for (const field in fields) {
    // On every record's path, where a loop is quicker than `includes`.
    let at = 0;
    while (at < known.length && known[at] !== field) at++;
    if (at === known.length && fields[field] !== undefined) throw unknownField(field, what, known);
  }
  return fields;
}

export function stringOf(value: unknown, what: string): string {
  if (typeof value !== "string") throw wrongType(what, "a string", value);
  return value;
}

export function optionalString(value: unknown, what: string): string | undefined {
  return value === undefined || value === null ? undefined : stringOf(value, what);
}

export function optionalFunction<Callback>(value: unknown, what: string): Callback | undefined {
  if (value !== undefined && typeof value !== "function") throw wrongType(what, "a function", value);
  return value as Callback | undefined;
}

/** A new list of what `read` gives for each element, holes included. */
export function listOf<Element>(
  value: unknown,
  what: string,
  read: (element: unknown) => Element,
): Element[] {
  if (!Array.isArray(value)) throw wrongType(what, "a list", value);
  const list = new Array<Element>(value.length);
  for (let at = 0; at < list.length; at++) list[at] = read(value[at]);
  return list;
}

export function stringsOf(value: unknown, what: string): string[] {
  if (!Array.isArray(value)) throw wrongType(what, "a list of strings", value);
  const list = new Array<string>(value.length);
  for (let at = 0; at < list.length; at++) {
    const element: unknown = value[at];
    if (typeof element !== "string") throw wrongType(`each of ${what}`, "a string", element);
    list[at] = element;
  }
  return list;
}

/** A string is taken as the text itself. */
export function jsonText(value: unknown, what: string): string {
  if (typeof value === "string") return value;
  // JSON would spell bytes out as numbers, and every test on their text would miss.
  if (ArrayBuffer.isView(value)) throw new TypeError(`${what} holds bytes: decode them to text first`);
  let text: string | undefined;
  try {
    text = JSON.stringify(value);
  } catch (error) {
    throw new TypeError(`${what} cannot be written as JSON: ${messageOf(error).split("\n")[0]}`);
  }
  if (text === undefined) throw wrongType(what, "a JSON value", value);
  return text;
}

/** JSON writes `Infinity` as `null` and a `Map` as `{}`, and no rule would see what they held. */
export function checkNothingLost(value: unknown, text: string, what: string): void {
  if (typeof value === "string" || !(text.includes("null") || text.includes("{}"))) return;
  JSON.stringify(value, (_, part: unknown) => {
    const className = (part as { [Symbol.toStringTag]?: string } | undefined)?.[Symbol.toStringTag];
    const lost = typeof part === "number" && !Number.isFinite(part) ? `${part}` : className;
    if (lost !== undefined) throw new TypeError(`${what} holds ${quote(lost)}, which JSON cannot express`);
    return part;
  });
}

export function triplesOf(value: unknown, what: string): Triple[] {
  return listOf(value, what, (fact): Triple => {
    if (!Array.isArray(fact) || fact.length < 2 || fact.length > 3) {
      throw new TypeError(`each fact of ${what} must be [relation, a] or [relation, a, b]`);
    }
    const part = `each part of a fact of ${what}`;
    return [stringOf(fact[0], part), stringOf(fact[1], part), optionalString(fact[2], part) ?? ""];
  });
}

export function checkSize(size: number, what: string, limit: number): void {
  if (size > limit) throw new RangeError(`${what} holds ${size} characters, over the limit of ${limit}`);
}
