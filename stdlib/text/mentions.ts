// Cuts text into tokens: whole words, numbers, addresses, hosts and links, and single other characters.
// A text mentions a value when the value's tokens stand in a row among its own.
import { foldCase } from "./fold.ts";

/** These scripts put no space between a word and its neighbour, so each of their letters is a token. */
const unspaced = String.raw`[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}ー]`;
const letter = String.raw`(?:[a-z\d_]|(?![\0-\x7f]|${unspaced})[\p{L}\p{N}\p{M}])`;

// Every repetition is bounded and repeated by `skip`, so that no token's length can exhaust the stack.
const letters = new RegExp(`${letter}{1,256}`, "uy");
const plainWord = /[a-z\d]{1,64}(?= |$)/y;
const numberSign = /-?\.?(?=\d)/y;
const joint = new RegExp(
  String.raw`(?:(?:(?!\.\.)[-.+@%\p{Cf}]){1,64}|['’](?!s(?!${letter})))(?=${letter})`,
  "uy",
);
const digitJoint = /(?<=\d)[,:](?=\d)/y;
const numeric = /^[-\d.,:]+$/;
const pathStart = /[/?#]|:\d/y;
const hostEnd = /\.(?:\p{L}{2,63}|xn--[a-z\d-]{1,59}|\d{1,3}\.\d{1,3}\.\d{1,3})$/u;
const inLink = String.raw`[^\s<>"\x60()[\]“”‘’«»、。，；！？（）「」]`;
const linkPart = new RegExp(String.raw`${inLink}{1,256}|[([]${inLink}{0,256}[)\]]?`, "y");
const afterLink = ".,;:!?'*~([";

/** Where `pattern` ends if it matches at `start`, or else `start`. */
function step(pattern: RegExp, text: string, start: number): number {
  pattern.lastIndex = start;
  return pattern.test(text) ? pattern.lastIndex : start;
}

function skip(pattern: RegExp, text: string, start: number): number {
  let end = start;
  for (let next = step(pattern, text, end); next > end; next = step(pattern, text, end)) end = next;
  return end;
}

/** The end of the words that are joined to the one at `start`, as in `bo.ana@x.com` or `1,000.50`. */
function compoundEnd(text: string, start: number): number {
  let end = start;
  let isNumber = true;
  for (let next = step(numberSign, text, start); ; ) {
    const wordEnd = skip(letters, text, next);
    if (wordEnd === next) return end;
    isNumber &&= numeric.test(text.slice(end, wordEnd));
    end = wordEnd;
    next = step(joint, text, end);
    if (next === end && isNumber) next = step(digitJoint, text, end);
  }
}

function tokenEnd(text: string, start: number): number {
  // Most tokens are a space, or a plain word before one.
  if (text[start] === " ") return start + 1;
  const plainEnd = step(plainWord, text, start);
  if (plainEnd > start) return plainEnd;
  const end = compoundEnd(text, start);
  if (end === start) return start + ((text.codePointAt(start) ?? 0) > 0xffff ? 2 : 1);
  const isLink =
    text.startsWith("://", end) || (step(pathStart, text, end) > end && hostEnd.test(text.slice(start, end)));
  if (!isLink) return end;
  let linkEnd = skip(linkPart, text, end);
  while (linkEnd > end && afterLink.includes(text.charAt(linkEnd - 1))) linkEnd--;
  return linkEnd;
}

/** In lower case. Together they spell the text. */
export function tokensOf(written: string): string[] {
  const text = foldCase(written);
  const tokens: string[] = [];
  for (let start = 0, end = 0; start < text.length; start = end) {
    end = tokenEnd(text, start);
    tokens.push(text.slice(start, end));
  }
  return tokens;
}
