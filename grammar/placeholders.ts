// `{args.amount}` in an annotation's text. It is one only if the rule has such a variable.
import { stringValue } from "./literals.ts";

/** A key, a position, or the variable that holds one. */
export type PlaceholderStep = string | number | { readonly variable: string };

export interface Placeholder {
  /** With its braces. */
  readonly text: string;
  readonly variable: string;
  readonly steps: readonly PlaceholderStep[];
}

const name = String.raw`[A-Za-z_?][\w?]*`;
const step = String.raw`\.(${name})|\[(?:(\d+)|("(?:[^"\\]|\\["\\])*")|(${name}))\]`;
const placeholder = new RegExp(String.raw`\{(${name})((?:${step})*)\}`, "g");

function stepsIn(chain: string): PlaceholderStep[] {
  return [...chain.matchAll(new RegExp(step, "g"))].map(([, key, position, quoted, variable]) => {
    if (variable !== undefined) return { variable };
    return key ?? (quoted === undefined ? Number(position) : stringValue(quoted));
  });
}

/** The text, cut into plain parts and placeholders. */
export function templateOf(text: string): (string | Placeholder)[] {
  const parts: (string | Placeholder)[] = [];
  let end = 0;
  for (const { 0: whole, 1: variable = "", 2: chain = "", index } of text.matchAll(placeholder)) {
    parts.push(text.slice(end, index), { text: whole, variable, steps: stepsIn(chain) });
    end = index + whole.length;
  }
  return [...parts, text.slice(end)].filter((part) => part !== "");
}

/** The names that the text's placeholders read, and where. */
export function placesOfVariablesIn(text: string): { name: string; offset: number }[] {
  return [...text.matchAll(placeholder)].flatMap(({ 1: variable = "", 2: chain = "", index }) => {
    const start = index + 1 + variable.length;
    const indexes = [...chain.matchAll(new RegExp(step, "g"))].flatMap(({ 4: name, index: at }) =>
      name === undefined ? [] : [{ name, offset: start + at + 1 }],
    );
    return [{ name: variable, offset: index + 1 }, ...indexes];
  });
}

/** The text as plain parts and as the steps of those placeholders that are constant fields of `variable`. */
export function fieldTemplateOf(
  text: string,
  variable: string | undefined,
): (string | (string | number)[])[] {
  return templateOf(text).map((part) => {
    if (typeof part === "string") return part;
    const steps = part.steps.filter((each) => typeof each !== "object");
    return part.variable === variable && steps.length === part.steps.length ? steps : part.text;
  });
}
