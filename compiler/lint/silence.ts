// `// sasy-ignore CODE, CODE: reason` and `// sasy-ignore-file CODE`.
import { standsAlone } from "../../grammar/annotations.ts";
import { Locator } from "../../grammar/locator.ts";
import type { Comment, SyntaxTree } from "../../grammar/tree.ts";
import { catalogue } from "../diagnostics/catalogue/index.ts";
import { ignoreUnknown } from "../diagnostics/catalogue/warnings.ts";
import type { Diagnostic } from "../diagnostics/diagnostic.ts";
import { nearest } from "../diagnostics/nearest.ts";

const warningCodes: readonly string[] = Object.values(catalogue)
  .flat()
  .filter((entry) => entry.severity === "warning")
  .map((entry) => entry.code);

interface Silencer {
  readonly comment: Comment;
  readonly wholeFile: boolean;
  readonly codes: readonly string[];
}

function readSilencer(comment: Comment): Silencer[] {
  const found = /^\/\/+\s*sasy-ignore(-file)?(?![\w-]):?\s*(\w[\w,\t ]*)?/.exec(comment.text);
  if (found === null) return [];
  const codes = (found[2] ?? "").split(",").map((entry) => entry.trim().split(/\s/)[0] ?? "");
  return [{ comment, wholeFile: found[1] !== undefined, codes }];
}

/** Gives each line the first line of its passage: an item with the `//` lines directly above it, or a run of such lines. */
function passagesOf({ file, items, comments }: SyntaxTree): (line: number) => number {
  const locator = new Locator(file);
  const continuing = new Set(comments.filter(standsAlone).map(({ span }) => span.line + 1));
  for (const { span } of items) {
    for (let line = locator.lineAt(span.end); line > span.line; line -= 1) continuing.add(line);
  }
  const firstLines = new Map<number, number>();
  for (const line of [...continuing].sort((a, b) => a - b))
    firstLines.set(line, firstLines.get(line - 1) ?? line - 1);
  return (line) => firstLines.get(line) ?? line;
}

/** The file's warnings less those that it silences, and with one for each code that silences nothing. */
export function silence(tree: SyntaxTree, found: readonly Diagnostic[]): Diagnostic[] {
  const silencers = tree.comments.flatMap(readSilencer);
  if (silencers.length === 0) return [...found];
  const passageOf = passagesOf(tree);
  const silenced = new Set(
    silencers.flatMap(({ comment, wholeFile, codes }) =>
      codes.map((code) => (wholeFile ? code : `${code} ${passageOf(comment.span.line)}`)),
    ),
  );
  const unknown = silencers.flatMap(({ comment, codes }) =>
    codes
      .filter((name) => !warningCodes.includes(name))
      .map((name) => ignoreUnknown.at(comment.span, { name, meant: nearest(name, warningCodes) })),
  );
  return [...found, ...unknown].filter(
    ({ code, line }) => !silenced.has(code) && !silenced.has(`${code} ${passageOf(line)}`),
  );
}
