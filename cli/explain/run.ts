import type { Program } from "../../compiler/core/program.ts";
import { formatExplanation } from "../../compiler/explain/format.ts";
import { explainProgram } from "../../compiler/explain/index.ts";
import { NoSuchRuleError, subjectsOf } from "../../compiler/explain/subjects.ts";
import type { RuleLocation } from "../../runtime/index.ts";
import { type CommonOptions, type ExitStatus, exitStatus } from "../command.ts";
import { InputError } from "../errors.ts";
import { loadFunctors } from "../functors.ts";
import { print, printJson } from "../output.ts";
import { analyseFile } from "../policy.ts";
import { sessionAt } from "../sessions/at.ts";

export interface ExplainOptions extends CommonOptions {
  readonly policy: string;
  readonly at: string;
  readonly rule?: string;
  readonly all?: boolean;
  readonly functors?: string;
}

export async function runExplain(options: ExplainOptions): Promise<ExitStatus> {
  const { events, lines, index: at } = await sessionAt(options.at);
  const { program, diagnostics } = analyseFile(options.policy);
  if (!program) {
    if (options.json) printJson({ diagnostics });
    return exitStatus.failed;
  }
  const rule = options.rule === undefined ? undefined : ruleAt(options.rule, program);
  const functors = await loadFunctors(options.policy, program, options.functors);
  const explanation = await explainProgram(program, events, { at, rule, functors });
  if (options.json) printJson(explanation);
  else print(formatExplanation(explanation, { all: options.all || rule !== undefined, lines }));
  return exitStatus.fine;
}

function ruleAt(text: string, program: Program): RuleLocation {
  const [, file = program.name, line] = /^(?:(.+?):)?(\d+)(?::\d+)?:?$/s.exec(text) ?? [];
  if (line === undefined) {
    throw new InputError(`\`--rule\` takes LINE or FILE:LINE, such as rules.dl:12, and not \`${text}\``);
  }
  const rule = { file, line: Number(line) };
  try {
    subjectsOf(program, rule);
  } catch (error) {
    throw error instanceof NoSuchRuleError ? new InputError(error.message) : error;
  }
  return rule;
}
