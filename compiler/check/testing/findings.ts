import { type AnalyseOptions, analyse } from "../index.ts";

export const allowAll = "IsAuthorized(idx) :- Actions(idx, _).";

/** Each diagnostic as its code and the text that it marks. */
export function marked(text: string, options?: AnalyseOptions): string[] {
  return analyse(text, options).diagnostics.map(
    ({ code, excerpt, column, length }) => `${code} ${excerpt.slice(column - 1, column - 1 + length)}`,
  );
}
