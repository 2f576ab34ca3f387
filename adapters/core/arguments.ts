import { textOf } from "./text.ts";

export interface Arguments {
  /** What the handler will receive, and so what the policy must see. */
  readonly checked: unknown;
  /** What to hand to the tool, which parses it, once the check has allowed `args`. */
  forTool(args: unknown): unknown;
}

/** Text that does not parse stays text, which the check denies. */
export function jsonOrText(args: unknown): unknown {
  if (typeof args !== "string") return args === undefined ? {} : args;
  try {
    return JSON.parse(args);
  } catch {
    return args;
  }
}

/** For frameworks whose hook comes before a tool's schema has filled in defaults and coerced values. */
export async function argumentsOf(raw: unknown, parse: (raw: unknown) => unknown): Promise<Arguments> {
  const given = textOf(raw);
  let checked = raw;
  try {
    const parsed = await parse(raw);
    if (typeof parsed === "object" && parsed !== null) checked = parsed;
  } catch {
    // The tool will reject them in its own words.
  }
  return {
    checked,
    forTool(args) {
      if (textOf(raw) !== given)
        throw new Error("The call did not run: its arguments changed during the check");
      return args === checked ? raw : args;
    },
  };
}
