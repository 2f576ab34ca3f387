// An action's arguments are read by the session and then by its rules. This spares the rules the parse.

/** The arguments of the latest action. INVARIANT: `value` equals `JSON.parse(text)`, and is never changed. */
const latest: { text: string; value: object } = { text: "{}", value: {} };

/** Longer arguments are not worth keeping alive after their check. */
const longestKept = 4096;

/** What `text` parses to, if it is the arguments of the latest action. */
export function parsedArguments(text: string): object | undefined {
  return text === latest.text ? latest.value : undefined;
}

function keep(text: string, value: object): void {
  if (text.length > longestKept) return;
  latest.text = text;
  latest.value = value;
}

export function isObjectText(text: string): boolean {
  try {
    const value: unknown = JSON.parse(text);
    if (typeof value !== "object" || value === null || Array.isArray(value)) return false;
    keep(text, value);
    return true;
  } catch {
    return false;
  }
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
