import { resolve } from "node:path";
import type { Program } from "../../compiler/core/program.ts";
import type { Explanation } from "../../compiler/explain/explanation.ts";
import { formatExplanation } from "../../compiler/explain/format.ts";
import { explainProgram } from "../../compiler/explain/index.ts";
import { NoSuchRuleError, subjectsOf } from "../../compiler/explain/subjects.ts";
import { type CommonOptions, type ExitStatus, exitStatus } from "../../frame/command.ts";
import { InputError } from "../../frame/errors.ts";
import { writeAtomically } from "../../frame/files.ts";
import { loadFunctors } from "../../frame/functors.ts";
import { print, printJson, warn } from "../../frame/output.ts";
import type { CheckEvent, RuleLocation } from "../../runtime/index.ts";
import { meets } from "../../runtime/log/expectation.ts";
import { analyseFile } from "../policy.ts";
import { type CheckPlace, sessionAt } from "../sessions/at.ts";
import { describeExpectation, expectationsOf } from "../sessions/describe.ts";
import { mermaidCapacity, mermaidOf } from "./mermaid.ts";
import { pageCapacity, pageOf } from "./page.ts";
import { pictureOf } from "./picture.ts";

export interface ExplainOptions extends CommonOptions {
  readonly policy: string;
  readonly at: string;
  readonly rule?: string;
  readonly all?: boolean;
  /** Empty for standard output. */
  readonly html?: string;
  readonly mermaid?: boolean;
  readonly functors?: string;
}

export async function runExplain(options: ExplainOptions): Promise<ExitStatus> {
  checkForm(options);
  const place = await sessionAt(options.at);
  const { program, diagnostics } = analyseFile(options.policy);
  if (!program) {
    if (options.json) printJson({ diagnostics });
    return exitStatus.failed;
  }
  const rule = options.rule === undefined ? undefined : ruleAt(options.rule, program);
  const functors = await loadFunctors(options.policy, program, options.functors);
  const settings = {
    at: place.index,
    rule,
    functors,
    all: options.all || rule !== undefined,
    lines: place.lines,
  };

  if (options.html !== undefined) {
    const page = pageOf(await pictureOf(program, place, settings, pageCapacity));
    if (options.html === "") print(page.trimEnd());
    else writeAtomically(options.html, page);
  } else if (options.mermaid) {
    print(mermaidOf(await pictureOf(program, place, settings, mermaidCapacity)));
  } else {
    const explanation = await explainProgram(program, place.events, settings);
    if (options.json) printJson(explanation);
    else print(formatExplanation(explanation, settings));
    remarkOn(place, explanation, program);
  }
  return exitStatus.fine;
}

function checkForm({ html, mermaid, json }: ExplainOptions): void {
  if ([html !== undefined, mermaid, json].filter(Boolean).length > 1) {
    throw new InputError("give only one of --json, --html and --mermaid");
  }
  // `--html sessions.yaml` must not replace the sessions.
  if (html !== undefined && (typeof html !== "string" || !/^$|\.html?$/i.test(html))) {
    throw new InputError(`\`--html\` takes one file whose name ends in .html, and not \`${html}\``);
  }
}

/** A file may be named as reasons name it, or by its path from here. */
function ruleAt(text: string, program: Program): RuleLocation {
  const [, named = program.name, line] = /^(?:(.+?):)??(\d+)(?::\d+)?:?$/s.exec(text) ?? [];
  if (line === undefined) {
    throw new InputError(`\`--rule\` takes LINE or FILE:LINE, such as rules.dl:12, and not \`${text}\``);
  }
  const sources = program.rules.map(({ source }) => source).filter(({ authored }) => authored);
  const source =
    sources.find(({ file }) => file === named) ??
    sources.find(({ span }) => resolve(span.file.path) === resolve(named));
  const rule = { file: source?.file ?? named, line: Number(line) };
  try {
    subjectsOf(program, rule);
  } catch (error) {
    throw error instanceof NoSuchRuleError ? new InputError(error.message) : error;
  }
  return rule;
}

/** The explanation is of the policy as it is now, which may not be what the session file says. */
function remarkOn(
  { events, index, file, line }: CheckPlace,
  { actions }: Explanation,
  { hash }: Program,
): void {
  const event = events[index] as CheckEvent;
  const expectations = expectationsOf(event);
  if (expectations.every((expected, at) => actions[at] && meets(actions[at].decision, expected))) return;
  const changed =
    event.policy !== undefined && event.policy !== hash ? ", as another version of the policy decided" : "";
  warn(
    `${file}:${line}:1: note: this check expects ${expectations.map(describeExpectation).join("; ")}${changed}`,
  );
}
