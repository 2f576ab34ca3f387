// For each code, an input that gives it.
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { syntaxLimits } from "../../../grammar/limits.ts";
import { projectRoot } from "../../../testing/paths.ts";
import { type AnalyseOptions, analyse } from "../../check/index.ts";
import { policyLimits } from "../../check/limits.ts";
import { checkAgainstTools } from "../../tools/check.ts";
import type { Diagnostic } from "../diagnostic.ts";

export const fixtureFolder = join(projectRoot, "fixtures", "diagnostics");

const properties = {
  payee: { type: "string" },
  amount: { type: "number" },
  speed: { enum: ["slow", "fast"] },
};
const tools = ["pay", "delete", "drop", "read", "publish", "send_mail", "read_secret"].map((name) => ({
  name,
  inputSchema: { type: "object", properties },
}));

function diagnose(text: string, options: AnalyseOptions = {}): Diagnostic[] {
  const { program, diagnostics } = analyse(text, options);
  return program && diagnostics.length === 0 ? checkAgainstTools(program, tools) : diagnostics;
}

/** Undefined for a code that has no file. */
export function fromFixture(code: string): Diagnostic[] | undefined {
  const file = join(fixtureFolder, `${code}.dl`);
  const readFile = (path: string) => (path === "common_policy.dl" ? "" : undefined);
  return existsSync(file) ? diagnose(readFileSync(file, "utf8"), { readFile }) : undefined;
}

const wide = (length: number) => `A(${"1, ".repeat(length)}1).`;

/** Inputs too large to keep as files, and one that is no text. */
export const builtCases: Readonly<Record<string, () => Diagnostic[]>> = {
  compiler_fault: () => diagnose('#include "a.dl"', { readFile: () => ({ length: 1 }) as string }),
  errors_too_many: () => diagnose("A(x).\n".repeat(policyLimits.errors + 1)).slice(policyLimits.errors),
  include_too_deep: () => diagnose('#include "a/a.dl"', { readFile: () => '#include "a/a.dl"' }),
  nesting_too_deep: () => diagnose(`A() :- ${"!".repeat(syntaxLimits.nesting)}true.`),
  policy_too_large: () =>
    diagnose('#include "a.dl"', { readFile: () => " ".repeat(policyLimits.totalLength) }),
  rule_too_complex: () => diagnose(`${wide(policyLimits.terms)}\n.output A`),
  rule_too_long: () => diagnose(`A() :- ${"true, ".repeat(syntaxLimits.conditions)}true.`),
  source_too_large: () => diagnose(" ".repeat(syntaxLimits.sourceLength + 1)),
  syntax_errors_too_many: () =>
    diagnose("A(,).\n".repeat(syntaxLimits.problems + 1)).slice(syntaxLimits.problems),
};
