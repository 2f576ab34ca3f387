// Runs generated code in this process, with no file written.
import { readFile } from "node:fs/promises";
import { fileURLToPath } from "node:url";
import { compileFunction } from "node:vm";
import type { Policy } from "../runtime/evaluator/policy.ts";
import { type AnalyseOptions, analyse } from "./check/index.ts";
import type { Program, Relation } from "./core/program.ts";
import type { Diagnostic } from "./diagnostics/diagnostic.ts";
import { formatDiagnostic } from "./diagnostics/format.ts";
import { emitModule } from "./emit/module.ts";
import { transpile } from "./emit/transpile.ts";
import { planProgram } from "./strategies/index.ts";

/** What generated code may import: this very copy of the package, wherever the policy lies. */
const loaders = new Map<string, () => Promise<unknown>>([
  ["sasy/evaluator", () => import("../runtime/evaluator/index.ts")],
  ["sasy/stdlib/domains", () => import("../stdlib/functors/domains.ts")],
  ["sasy/stdlib/fields", () => import("../stdlib/functors/fields.ts")],
  ["sasy/stdlib/hosts", () => import("../stdlib/functors/hosts.ts")],
  ["sasy/stdlib/json", () => import("../stdlib/functors/json.ts")],
  ["sasy/stdlib/links", () => import("../stdlib/functors/links.ts")],
  ["sasy/stdlib/match", () => import("../stdlib/functors/match.ts")],
  ["sasy/stdlib/mentions", () => import("../stdlib/functors/mentions.ts")],
  ["sasy/stdlib/mentions-index", () => import("../stdlib/functors/mentions-index.ts")],
  ["sasy/stdlib/operators", () => import("../stdlib/functors/operators.ts")],
  ["sasy/stdlib/origin", () => import("../stdlib/functors/origin.ts")],
  ["sasy/stdlib/shell", () => import("../stdlib/functors/shell.ts")],
  ["sasy/stdlib/strings", () => import("../stdlib/functors/strings.ts")],
  ["sasy/stdlib/time", () => import("../stdlib/functors/time.ts")],
  ["sasy/stdlib/unicode", () => import("../stdlib/functors/unicode.ts")],
  ["sasy/stdlib/values", () => import("../stdlib/functors/values.ts")],
  ["sasy/stdlib/yaml", () => import("../stdlib/functors/yaml.ts")],
]);

/** A policy that does not compile. The message shows each diagnostic as `sasy compile` does. */
export class PolicyError extends Error {
  override readonly name = "PolicyError";
  readonly diagnostics: readonly Diagnostic[];

  constructor(diagnostics: readonly Diagnostic[]) {
    super(diagnostics.map(formatDiagnostic).join("\n"));
    this.diagnostics = diagnostics;
  }
}

export type LoadOptions = Pick<AnalyseOptions, "denyWarnings">;

export async function loadPolicy(file: string | URL, { denyWarnings }: LoadOptions = {}): Promise<Policy> {
  const path = typeof file === "string" ? file : fileURLToPath(file);
  const { program, diagnostics } = analyse(await readFile(path, "utf8"), { file: path, denyWarnings });
  if (!program) throw new PolicyError(diagnostics);
  return instantiate(program);
}

/** As a function and not as an ES module, which Node would keep for the life of the process. */
export async function instantiate(
  program: Program,
  { queries }: { readonly queries?: readonly Relation[] } = {},
): Promise<Policy> {
  const { typescript, imports } = emitModule(planProgram(program, queries));
  const modules = new Map<string, unknown>();
  for (const specifier of imports) modules.set(specifier, await loaders.get(specifier)?.());
  const run = compileFunction(transpile(typescript, "commonjs"), ["require", "exports"], {
    filename: `${program.name}.js`,
  });
  const exports: { default?: Policy } = {};
  run((specifier: string) => modules.get(specifier), exports);
  if (!exports.default) throw new Error("the generated module exports no policy");
  return exports.default;
}
