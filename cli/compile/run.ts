import type { Program } from "../../compiler/core/program.ts";
import type { Diagnostic } from "../../compiler/diagnostics/diagnostic.ts";
import { type CommonOptions, type ExitStatus, exitStatus } from "../../frame/command.ts";
import { InputError } from "../../frame/errors.ts";
import { formatProblem, note, type Problem, print, printJson, problemOf, warn } from "../../frame/output.ts";
import { visibleLine } from "../../stdlib/text/visible.ts";
import { type CheckingOptions, policyChecker } from "../checking.ts";
import { type Reads, runOrWatch } from "../watch.ts";
import {
  type OutputState,
  outdatedJavaScript,
  outputsOf,
  requireGenerated,
  souffleTarget,
  stateOf,
  type Target,
  targetOf,
  write,
} from "./outputs.ts";
import type { PolicyPlan } from "./plan.ts";

export interface CompileOptions extends CommonOptions, CheckingOptions {
  readonly policies: readonly string[];
  readonly output?: string;
  readonly emit?: string;
  readonly check?: boolean;
  readonly plan?: boolean;
  readonly watch?: boolean;
}

interface Outcome {
  readonly policy: string;
  readonly file: string;
  readonly state: OutputState;
}

const stateWords: Readonly<Record<OutputState, string>> = {
  written: "wrote",
  current: "up to date:",
  stale: "out of date:",
  missing: "missing:",
};

export function runCompile(options: CompileOptions): Promise<ExitStatus> {
  const { policies, output, emit } = options;
  if (output !== undefined && policies.length > 1) throw new InputError("-o names the output of one policy");
  if (options.plan && (options.check || output !== undefined || emit !== undefined)) {
    throw new InputError("--plan makes no module, so it cannot go with --check, --emit or -o");
  }
  const targetFor = (policy: string): Target =>
    emit === "souffle" ? souffleTarget(policy, output) : targetOf(output ?? `${policy}.ts`);
  const targets = new Map(policies.map((policy) => [policy, targetFor(policy)]));
  return runOrWatch(options.watch, (reads) => compileAll(targets, options, reads));
}

async function compileAll(
  targets: ReadonlyMap<string, Target>,
  options: CompileOptions,
  reads: Reads,
): Promise<ExitStatus> {
  const outputs: Outcome[] = [];
  const plans: PolicyPlan[] = [];
  const diagnostics: Diagnostic[] = [];
  const errors: Problem[] = [];
  const analyse = await policyChecker(options, reads);
  for (const [policy, target] of targets) {
    // One unreadable policy does not keep the others from compiling.
    try {
      const analysed = analyse(policy);
      diagnostics.push(...analysed.diagnostics);
      if (analysed.program === undefined) continue;
      if (options.plan) plans.push(await showPlan(policy, analysed.program, options));
      else outputs.push(...(await settle(policy, analysed.program, target, options)));
    } catch (error) {
      const problem = { file: policy, ...problemOf(error) };
      errors.push(problem);
      warn(formatProblem(problem));
    }
  }

  if (options.json) printJson({ outputs, plans, diagnostics, errors });
  else for (const { state, file } of outputs) print(`${stateWords[state]} ${visibleLine(file)}`);
  if (errors.length > 0) return exitStatus.unusable;
  const failed =
    diagnostics.some(({ severity }) => severity === "error") ||
    outputs.some(({ state }) => state === "stale" || state === "missing");
  return failed ? exitStatus.failed : exitStatus.fine;
}

async function showPlan(policy: string, program: Program, { json }: CompileOptions): Promise<PolicyPlan> {
  const { formatPlan, planOf } = await import("./plan.ts");
  const plan = planOf(policy, program);
  if (!json) print(formatPlan(plan));
  return plan;
}

async function settle(
  policy: string,
  program: Program,
  target: Target,
  { check, output, emit }: CompileOptions,
): Promise<Outcome[]> {
  const outputs = await outputsOf(program, target);
  if (!check) outputs.forEach(requireGenerated);
  for (const module of output === undefined && emit === undefined
    ? outdatedJavaScript(policy, program)
    : []) {
    note(module, "this is from an earlier version of the policy; name it with -o to write it again");
  }
  return outputs.map((each) => ({ policy, file: each.file, state: (check ? stateOf : write)(each) }));
}
