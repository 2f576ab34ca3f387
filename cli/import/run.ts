import { once } from "node:events";
import { statSync } from "node:fs";
import { type CommonOptions, type ExitStatus, exitStatus } from "../../frame/command.ts";
import { formatPlace, InputError } from "../../frame/errors.ts";
import { inChunks, readChunks, writeAtomically } from "../../frame/files.ts";
import { counted, formatProblem, type Problem, printJson, problemOf, warn } from "../../frame/output.ts";
import type { SessionEvent } from "../../runtime/index.ts";
import { visibleJson, visibleLine } from "../../stdlib/text/visible.ts";
import { distinct, identityOf, isFolder } from "../folders.ts";
import { Progress } from "../progress.ts";
import { isYaml } from "../sessions/file.ts";
import { suggest } from "../suggest.ts";
import { type FormatName, formatNames } from "./formats/names.ts";
import { Importer } from "./importer.ts";
import { type Bytes, openFile, plainCopy } from "./input/bytes.ts";
import type { Remark, Report } from "./report.ts";

export interface ImportOptions extends CommonOptions {
  readonly files: readonly string[];
  readonly output?: string;
  readonly format?: string;
  readonly roles?: string;
  readonly skipErrors?: boolean;
}

const shownErrors = 20;

export async function runImport(options: ImportOptions): Promise<ExitStatus> {
  const { output, json } = options;
  // yargs drops a lone `-` from a list without a word.
  if (process.argv.includes("-")) {
    throw new InputError("`-` is not a file here: read a pipe with /dev/stdin, and leave out -o to print");
  }
  const folder = options.files.find(isFolder);
  if (folder !== undefined) throw new InputError("this is a folder; name the logs in it", { file: folder });
  const files = distinct(options.files);
  if (output !== undefined) requireReplaceable(output, files);
  const progress = new Progress();
  const errors: Problem[] = [];
  const onError = (error: InputError): void => {
    importer.report.skip("entries that cannot be read", error.place);
    if (errors.length === shownErrors) return;
    errors.push(problemOf(error));
    progress.clear();
    warn(formatProblem(problemOf(error)));
  };
  const importer: Importer = new Importer({
    formats: options.format === undefined ? undefined : formatsNamed(options.format),
    roles: options.roles?.split(",").map((role) => role.trim()),
    onError: options.skipErrors ? onError : undefined,
  });
  const { report } = importer;
  const copies = new Map<string, Bytes | undefined>();
  for (const file of files) copies.set(file, await plainCopy(file));

  function* events(): Generator<SessionEvent> {
    for (const file of files) {
      const bytes = copies.get(file) ?? openFile(file);
      yield* importer.file(bytes, file);
      bytes.close();
    }
    yield* importer.end();
    if (report.sessions === 0) throw nothingFound(report, files);
  }
  function* lines(stringify: (event: SessionEvent) => string): Generator<string> {
    for (const event of events()) {
      progress.update(
        () => `${counted(report.checks, "call")} imported, now at ${formatPlace(report.place)}`,
      );
      yield `${stringify(event)}\n`;
    }
  }

  let held: SessionEvent[] | undefined;
  try {
    if (output !== undefined) writeAtomically(output, lines(JSON.stringify));
    else if (json) held = [...events()];
    else if (!(await printAll(lines((event) => visibleJson(event, 0))))) return exitStatus.fine;
  } finally {
    progress.clear();
  }
  const { sessions, messages, checks, untimed } = report;
  const [formats, skipped, notes] = [
    [...report.formats],
    [...report.skipped.values()],
    [...report.notes.values()],
  ];
  if (json)
    printJson({
      file: output,
      sessions,
      messages,
      checks,
      untimed,
      formats,
      skipped,
      notes,
      errors,
      events: held,
    });
  else warn(summary(report, output));
  return exitStatus.fine;
}

/** A name may be the start of several: `openai` is both of its APIs. */
function formatsNamed(written: string): FormatName[] {
  const word = written.toLowerCase().replace(/^(otlp|opentelemetry)$/, "otel");
  const names = formatNames.filter((name) => name === word || name.split("-").includes(word));
  if (names.length > 0) return names;
  throw new InputError(`--format cannot be \`${written}\`${suggest(written, [...formatNames])}`);
}

/** `sasy import -o a.json b.json` is an easy slip, and must not cost a log. */
function requireReplaceable(file: string, logs: readonly string[]): void {
  if (isYaml(file)) throw new InputError("the output is JSON Lines; name it .jsonl", { file });
  if (!statSync(file, { throwIfNoEntry: false })?.isFile()) return;
  if (logs.map(identityOf).includes(identityOf(file))) {
    throw new InputError("this file is both a log to read and the output", { file });
  }
  const [chunk = ""] = readChunks(file);
  const start = chunk.toString();
  if (/^\{"type":"session",.*"ext":\{"source":/.test(start)) return;
  if (
    /\.(dl|gz)$/i.test(file) ||
    /"(role|messages|kwargs|content|resource_?[Ss]pans|resource_?[Ll]ogs)"\s*:/.test(start)
  ) {
    throw new InputError(
      "-o names the file to write, and this one is a log or a policy; remove it first, or choose another",
      { file },
    );
  }
}

function nothingFound({ skipped }: Report, [file = ""]: readonly string[]): InputError {
  const [remark] = skipped.values();
  const only = remark ? `, only ${remark.what}` : "";
  return new InputError(
    `found no conversation${only}; a log is a list of messages, an object with \`messages\`, JSON Lines of either, or OTLP JSON`,
    remark?.first ?? { file },
  );
}

/** Waits for a slow reader, so that the output does not pile up in memory. False if the reader has left. */
async function printAll(lines: Iterable<string>): Promise<boolean> {
  for (const chunk of inChunks(lines)) {
    if (process.stdout.write(chunk)) continue;
    // A reader such as `head` may leave before the end.
    if (!(await once(process.stdout, "drain").catch(() => undefined))) return false;
  }
  return true;
}

function summary(report: Report, output: string | undefined): string {
  const { sessions, checks, untimed, formats, skipped, notes } = report;
  const line = (label: string, { what, count, first }: Remark): string =>
    visibleLine(`${formatPlace(first)}: ${label}: ${what} (${count > 1 ? `${count}, the first here` : "1"})`);
  const from = formats.size > 0 ? ` from ${[...formats].join(" and ")}` : "";
  return [
    ...[...skipped.values()].map((remark) => line("skipped", remark)),
    ...[...notes.values()].map((remark) => line("note", remark)),
    ...(untimed > 0
      ? [`The log has no time for ${counted(untimed, "call")}, so there \`Now\` is the time of the test.`]
      : []),
    visibleLine(
      `Imported ${counted(sessions, "conversation")} with ${counted(checks, "call")}${from}${output ? ` to ${output}` : ""}.`,
    ),
  ].join("\n");
}
