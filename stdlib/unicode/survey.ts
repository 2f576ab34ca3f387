// Counts the invisible code points of a text, in one pass.
import { annotation, bidi, blank, format, selector, tag } from "./classes.ts";

export const classNames = ["tag", "bidi", "selector", "annotation", "format", "blank"] as const;
export type ClassName = (typeof classNames)[number];

export interface Survey {
  /** How often each code point occurs, for the classes that are present. */
  readonly counts: Map<ClassName, Map<number, number>>;
  /** The first tags, as ASCII. */
  hiddenText: string;
  hasTwoFormatsInRun: boolean;
  /** The blanks that are next to another blank. */
  touchingBlanks: number;
}

interface Invisible {
  readonly point: number;
  readonly start: number;
  readonly end: number;
  className: ClassName;
}

const longestHiddenText = 120;
const firstTag = 0xe0000;

const asTags = (text: string): string =>
  text.replace(/./g, (letter) => String.fromCodePoint(firstTag + letter.charCodeAt(0)));
const flag = `\u{1F3F4}(?:${["gbeng", "gbsct", "gbwls"].map(asTags).join("|")})\u{E007F}`;
const groups = [tag, bidi, selector, annotation, format, blank].map((points) => `([${points}])`);
/** An exempt stretch, or one invisible code point in the group of its class. */
const invisible = new RegExp([flag, "^\\uFEFF", ...groups].join("|"), "gu");
const endsInIdeograph = /\p{Unified_Ideograph}$/u;

function* invisiblesIn(text: string): Iterable<Invisible> {
  for (const match of text.matchAll(invisible)) {
    const className = classNames[match.indexOf(match[0], 1) - 1];
    if (className === undefined) continue;
    yield {
      className,
      point: match[0].codePointAt(0) ?? 0,
      start: match.index,
      end: match.index + match[0].length,
    };
  }
}

/** One that chooses the look of an emoji or an ideograph. */
function isOrdinarySelector({ point, start }: Invisible, text: string): boolean {
  return (
    point <= 0xfe0f || (point <= 0xe011f && endsInIdeograph.test(text.slice(Math.max(0, start - 2), start)))
  );
}

function addRun(survey: Survey, run: readonly Invisible[], text: string): void {
  const [only, another] = run.filter(({ className }) => className === "selector");
  if (only && !another && isOrdinarySelector(only, text)) only.className = "blank";
  let formats = 0;
  for (const [index, { className, point }] of run.entries()) {
    const counts = survey.counts.get(className) ?? new Map<number, number>();
    survey.counts.set(className, counts.set(point, (counts.get(point) ?? 0) + 1));
    if (className === "format" && ++formats > 1) survey.hasTwoFormatsInRun = true;
    if (
      className === "blank" &&
      (run[index - 1]?.className === "blank" || run[index + 1]?.className === "blank")
    ) {
      survey.touchingBlanks++;
    }
    if (className === "tag" && survey.hiddenText.length < longestHiddenText) {
      survey.hiddenText += String.fromCharCode(point - firstTag).replace(/[^ -~]/, ".");
    }
  }
}

export function surveyOf(text: string): Survey {
  const survey: Survey = { counts: new Map(), hiddenText: "", hasTwoFormatsInRun: false, touchingBlanks: 0 };
  if (!/[\u00ad-\uffff]/.test(text)) return survey;
  let run: Invisible[] = [];
  for (const found of invisiblesIn(text)) {
    if (found.start !== run.at(-1)?.end) {
      addRun(survey, run, text);
      run = [];
    }
    run.push(found);
  }
  addRun(survey, run, text);
  return survey;
}
