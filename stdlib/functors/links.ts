import { tokenize } from "linkifyjs";

/** The linkifier can take time quadratic in the length of a run without spaces. */
const longestRun = 2048;
const mayHoldLink = /\.[^.]|:\//;
/** What clients link and the linkifier does not: addresses by number, and `www.` with any ending. */
const otherLink = /(?<![\w.-])(?:https?:\/\/\[|www\.[\w-]|\d{1,3}(?:\.\d{1,3}){3}(?!\.?\w))[^<>"`)]*/gi;
/** Markdown and HTML make a link of whatever stands in these places, however it is escaped. */
const destination =
  /(?:\]\(|^ {0,3}\[[^\]\n]{1,999}\]:)\s{0,9}<?((?:[^\s()>]|\([^\s()]{0,256}\)){1,2048})|\b(?:href|src)\s{0,9}=\s{0,9}(?:"([^"]{1,2048})|'([^']{1,2048})|([^\s>]{1,2048}))/gim;
const leavesThePage = /^\s*(?:[a-z][a-z\d+.\s-]*\\?:.|[/\\]{2}|[^?]{0,16}&[#a-z])/i;

function destinationsIn(text: string): string[] {
  if (!text.includes("]") && !text.includes("=")) return [];
  const written = Array.from(text.matchAll(destination), (match) => match.slice(1).join(""));
  return written.filter((link) => leavesThePage.test(link));
}

function withoutClosingMarks(link: string): string {
  let end = link.length;
  while (end > 0 && ".,;:!?'\"`*|".includes(link.charAt(end - 1))) end--;
  return link.slice(0, end);
}

function linksInRun(run: string): string[] {
  if (!mayHoldLink.test(run)) return [];
  if (run.length > longestRun) return [run];
  return tokenize(run).flatMap((token) => {
    if (!token.isLink) return token.v.match(otherLink) ?? [];
    return token.t === "url" ? [token.v] : [];
  });
}

/**
 * The distinct URLs and bare hosts in a text, as written. An overlong run without spaces that could hold a
 * link is given whole, so that padding hides nothing.
 */
export function eachLink(text: string): string[] {
  const runs = text.split(/[^\S\ufeff]+|[<>]|\](?=\()|"(?=[,:\]}])/);
  // A bar ends a link in a table or in Slack, and elsewhere it does not.
  const cells = runs.flatMap((run) => (run.includes("|") ? run.split("|") : []));
  return [
    ...new Set(
      [...[...runs, ...cells].flatMap(linksInRun), ...destinationsIn(text)].map(withoutClosingMarks),
    ),
  ];
}
