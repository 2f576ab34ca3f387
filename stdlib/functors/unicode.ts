import { TextCache } from "../text/cache.ts";
import { type ClassName, classNames, surveyOf } from "../unicode/survey.ts";

const surveys = new TextCache(surveyOf, { entries: 1024, characters: 24_000_000, shortest: 256 });

const labels: Readonly<Record<ClassName, string>> = {
  tag: "tag characters",
  bidi: "direction controls",
  selector: "variation selectors",
  annotation: "annotation marks",
  format: "format characters",
  blank: "blanks",
};
const gravest: readonly ClassName[] = ["tag", "bidi", "selector", "annotation"];
const mostFormats = 4;
const mostTouchingBlanks = 256;
const longestSummary = 200;

function total(counts: ReadonlyMap<number, number> | undefined): number {
  let sum = 0;
  for (const count of counts?.values() ?? []) sum += count;
  return sum;
}

function describe(className: ClassName, counts: ReadonlyMap<number, number>): string {
  const [commonest] = [...counts].reduce((best, next) =>
    (next[1] - best[1] || best[0] - next[0]) > 0 ? next : best,
  );
  return `${labels[className]}: ${total(counts)} (U+${commonest.toString(16).toUpperCase().padStart(4, "0")})`;
}

export function hasUnicodeTags(text: string): number {
  return surveys.get(text).counts.has("tag") ? 1 : 0;
}

export function hasDeceptiveUnicode(text: string): number {
  const { counts } = surveys.get(text);
  return counts.size > (counts.has("blank") ? 1 : 0) ? 1 : 0;
}

/** 2 for what can hide or reorder text, 1 for a suspicious amount of the milder classes, otherwise 0. */
export function deceptiveUnicodeClass(text: string): number {
  const { counts, hasTwoFormatsInRun, touchingBlanks } = surveys.get(text);
  if (gravest.some((className) => counts.has(className))) return 2;
  return total(counts.get("format")) > mostFormats ||
    hasTwoFormatsInRun ||
    touchingBlanks > mostTouchingBlanks
    ? 1
    : 0;
}

export function decodeUnicodeTags(text: string): string {
  return surveys.get(text).hiddenText;
}

export function deceptiveUnicodeSummary(text: string): string {
  const { counts, hiddenText } = surveys.get(text);
  const parts = classNames.flatMap((className) => {
    const present = counts.get(className);
    return present ? [describe(className, present)] : [];
  });
  if (/[^. ]/.test(hiddenText)) parts.push(`hidden text: ${hiddenText}`);
  const summary = parts.join("; ");
  return summary.length > longestSummary ? `${summary.slice(0, longestSummary - 1)}…` : summary;
}
