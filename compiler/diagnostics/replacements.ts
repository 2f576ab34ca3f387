// The mends that an editor can make by itself.

/** What a diagnostic's details may say of the right spelling. */
interface Spelling {
  readonly name?: string;
  readonly path?: string;
  readonly nearest?: string;
  readonly meant?: string;
  readonly replacement?: string;
}

function doubleQuoted(text: string): string | undefined {
  return text.length >= 2 && /[“”»"‘’'`]$/.test(text)
    ? `"${text.slice(1, -1).replace(/(?<!\\)"/g, '\\"')}"`
    : undefined;
}

const byCode: Readonly<Record<string, (text: string) => string | undefined>> = {
  comma_missing: (text) => `${text},`,
  comment_foreign: (text) => text.replace(/^(?:#+|%+|--)/, "//"),
  full_stop_missing: (text) => `${text}.`,
  functor_unmarked: (text) => `@${text}`,
  negation_word: () => "!",
  quote_curly: doubleQuoted,
  quote_single: doubleQuoted,
};

/** `text` is what the diagnostic marks. */
export function replacementFor(code: string, text: string, details: unknown): string | undefined {
  const { name, path, nearest, meant = nearest, replacement } = (details ?? {}) as Spelling;
  // Of `payee.ibna`, the nearest name is that of the last step.
  const written = path ?? name?.split(".").at(-1) ?? "";
  const at =
    written === "" ? -1 : code.startsWith("argument") ? text.lastIndexOf(written) : text.indexOf(written);
  const respelt = meant && at >= 0 ? text.slice(0, at) + meant + text.slice(at + written.length) : undefined;
  const mended = replacement || respelt || byCode[code]?.(text);
  return mended === text ? undefined : mended;
}
