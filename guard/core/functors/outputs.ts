// What a call's output shows.
import { analyseShell } from "../../../stdlib/shell/analyse.ts";
import { formatted } from "./shell/invocation.ts";

interface Summaries {
  readonly findings: RegExp;
  readonly clean: RegExp;
}

const summaries: ReadonlyMap<string, Summaries> = new Map([
  ["gitleaks", { findings: /leaks found: [1-9]/g, clean: /no leaks found(?! in partial)/g }],
  [
    "osv-scanner",
    {
      findings:
        /osv\.dev\/\w+-|\b(?:GHSA|CVE|PYSEC|RUSTSEC|MAL|GO)-\w[\w-]{1,40}\b(?![\w-]| (?:has|and))|(?<!Filtered )\b[1-9]\d{0,6} (?:known )?vulnerabilit/g,
      clean:
        /no (?:issues|(?:known )?vulnerabilities)(?: were)? found|\b0 (?:known )?vulnerabilities|"results": ?\[\s*\]/gi,
    },
  ],
]);
const gaveUp = /failed to scan|partial scan/;

/** The words that the command could print itself. A search's pattern is not among them. */
function spelt(command: string): string {
  return analyseShell(command)
    .commands.filter(({ name, pipedFrom }) => !(pipedFrom && /^(?:[ef]?grep|rg)$/.test(name)))
    .flatMap(({ name, args, assignments, redirections }) => {
      const words = args.map(({ value }) => value);
      return [
        ...(name === "printf" ? formatted(words) : words),
        ...assignments.map(({ value }) => value.value),
        ...redirections.map(({ target }) => target.value),
      ];
    })
    .join(" ");
}

/** `findings` or `clean` if the output holds the scanner's summary more often than the command spells it. */
export function scanOutcome(scanner: string, command: string, output: string): string {
  const summary = summaries.get(scanner);
  if (!summary) return "";
  const words = spelt(command);
  const prints = (pattern: RegExp): boolean =>
    (output.match(pattern)?.length ?? 0) > (words.match(pattern)?.length ?? 0);
  if (prints(summary.findings)) return "findings";
  // Older versions of osv-scanner say it by their exit status alone, which another command would hide.
  const isAlone = analyseShell(command).commands.every(({ name }) => name === scanner || name === "cd");
  return (prints(summary.clean) || (isAlone && prints(/\bfile and found \d+ package/g))) &&
    !gaveUp.test(output)
    ? "clean"
    : "";
}

/** The header alone is in many a source file, so a line of the key must follow. */
const privateKey = /-----BEGIN [A-Z ]{0,20}PRIVATE KEY(?: BLOCK)?-----[\s\S]{1,200}?[A-Za-z\d+/]{60}/;
/** As a recursive search prints it: `./.env.local:3:TOKEN=…`. */
const foundSetting =
  /(?:^|\/)\.env(?:\.(?:local|prod|dev|stag|test)\w{0,12}){0,2}:(?:\d+:)?(?:export )?\w+=\S/m;

export function showsSecret(output: string): boolean {
  return privateKey.test(output) || foundSetting.test(output);
}

/** What a search or a shell says when it has nothing to show. */
const emptyHanded =
  /^(?:No (?:matches|files) found.*|Found \d+ .*|0 matches.*|\(\w+ completed with no output\)|\(no (?:output|content)\)|(?:Error: |Process exited with |Command exited with )?(?:exit ?)?(?:code|status|rc|exit)[:=]? ?\d+|.*: No such file or directory.*|--|Shell cwd was reset.*)$/i;
/** A match in a file of source code or prose, or a bare name, as a search of many files prints them. */
const fromElsewhere =
  /^[\w./@[\]-]+\.(?:[cm]?[jt]sx?|py|go|rs|rb|java|kt|cs|php|sh|md|html|vue|example|sample|template)(?:$|:|-\d+-)|^(?:[\w.@-]*\/)*\.env[\w.-]*$/;

/** Whether a call that exposed a file in this way has let the model, or another program, have its contents. */
export function reveals(how: string, command: string, output: string): boolean {
  if (how === "names" || how === "contents") return how === "contents";
  const lines = output
    .split("\n")
    .map((line) => line.trim())
    .filter(Boolean);
  // No output is the usual sign of no match. After `cat`, it may as well have gone unrecorded.
  if (lines.length === 0) return how === "printed";
  const words = spelt(command);
  return !lines.every(
    (line) =>
      emptyHanded.test(line) || words.includes(line) || (how === "matches" && fromElsewhere.test(line)),
  );
}

/** A pipe after `git push` hides its exit status. */
export function showsFailedPush(output: string): boolean {
  return /\[(?:remote )?rejected\]|failed to push|^fatal: /m.test(output);
}
