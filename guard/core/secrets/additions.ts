/** Lines that a push would add to one file. */
export interface Addition {
  readonly file: string;
  /** Each line stands at its own number, with empty ones for those that are not new. */
  readonly text: string;
}

export interface Finding {
  readonly file: string;
  readonly line: number;
  /** The scanner's name for this kind of secret. Never the value. */
  readonly kind: string;
}

/** The options with which git prints a patch that `additionsIn` reads. */
export const patchOptions = [
  "-U0",
  "--no-color",
  "--no-ext-diff",
  "--no-textconv",
  "--text",
  "--find-renames",
  "--no-relative",
  "--src-prefix=a/",
  "--dst-prefix=b/",
];

/** The new lines of each file in a patch. In a merge, a line is new if no parent has it. */
export function additionsIn(patch: string): Addition[] {
  return patch.split(/^diff --(?:git|cc) /m).flatMap((part): Addition[] => {
    const file = /^\+\+\+ "?b\/(.*?)"?\t?$/m.exec(part)?.[1];
    if (file === undefined || part.includes("\0")) return [];
    const lines: string[] = [];
    let [parents, at] = [0, 0];
    for (const line of part.split("\n")) {
      const [, signs, start] = /^@(@+) [-\d, ]+\+(\d+)/.exec(line) ?? [];
      const marks = line.slice(0, parents);
      if (signs) [parents, at] = [signs.length, Number(start) - 1];
      else if (/^\++$/.test(marks)) lines[at++] = line.slice(parents);
      else if (/^[ +]+$/.test(marks)) at++;
    }
    return lines.length > 0 ? [{ file, text: lines.join("\n") }] : [];
  });
}
