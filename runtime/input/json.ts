// An action's arguments are read by the session and then by its rules, and are parsed at most once for both.

/** Private to this file. INVARIANT: `value` equals `JSON.parse(text)`, so it changes no result. */
const latest: { text: string; value: object } = { text: "{}", value: {} };

/** Longer arguments are not worth keeping alive after their check. */
const longestKept = 4096;

/** Most messages are prose, and an exception costs many times what a parse does. */
const jsonStart = /^[ \t\r\n]*(?:[{"\d-]|\[[ \t\r\n]*[[\]{"\dtfn-]|true|false|null)/;

/** `parsedJson` for the arguments last read alone, which is quicker to ask than any cache. */
export function alreadyParsed(text: string): object | undefined {
  return text === latest.text ? latest.value : undefined;
}

/** What `text` parses to, or `undefined` if it is not JSON. The value may be shared, and must not be changed. */
export function parsedJson(text: string): unknown {
  const known = alreadyParsed(text);
  if (known) return known;
  if (text.charCodeAt(0) !== 0x7b && !jsonStart.test(text)) return undefined;
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

function keep(text: string, value: object): void {
  if (text.length > longestKept) return;
  latest.text = text;
  latest.value = value;
}

/** An object of plain texts, whole numbers and booleans, as most arguments are. */
const simpleObject =
  /^\{ ?(?:"[ !#-[\]-~]*": ?(?:"[ !#-[\]-~]*"|0|[1-9]\d*|true|false)(?:, ?(?=")| ?(?=\}$)))*\}$/;

export function isObjectText(text: string): boolean {
  // Several times quicker than a parse, which no rule may need.
  if (text.length <= longestKept && simpleObject.test(text)) return true;
  const value = parsedJson(text);
  if (typeof value !== "object" || value === null || Array.isArray(value)) return false;
  keep(text, value);
  return true;
}

/** The JSON text of a plain object whose values all come back from JSON as they are; else nothing. */
export function flatObjectText(args: unknown): string | undefined {
  if (typeof args !== "object" || args === null || Object.getPrototypeOf(args) !== Object.prototype) return;
  const copy: Record<string, unknown> = { ...args };
  for (const key in copy) {
    const value = copy[key];
    if (typeof value === "string" || typeof value === "boolean" || value === null) continue;
    if (!Number.isFinite(value) || Object.is(value, -0)) return;
  }
  const text = JSON.stringify(copy);
  keep(text, copy);
  return text;
}
