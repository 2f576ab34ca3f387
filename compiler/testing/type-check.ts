import { join } from "node:path";
import { project } from "../../cli/testing/project.ts";
import { strictTsc } from "../../cli/testing/strict.ts";
import { projectRoot } from "../../testing/paths.ts";

const compilerOptions = {
  noEmit: true,
  skipLibCheck: true,
  allowImportingTsExtensions: true,
  lib: ["es2023"],
  types: ["node"],
  typeRoots: [join(projectRoot, "node_modules", "@types")],
  paths: {
    "sasy/evaluator": [join(projectRoot, "runtime", "evaluator", "index.ts")],
    "sasy/stdlib/*": [join(projectRoot, "stdlib", "functors", "*.ts")],
  },
};

/** What a strict `tsc` says of generated modules, each error with its line. Empty if they pass. */
export function typeErrorsIn(modules: readonly string[]): string {
  const { folder, write, read } = project({ "tsconfig.json": JSON.stringify({ compilerOptions }) });
  for (const [at, code] of modules.entries()) write(`policy${at}.mts`, code);
  const { status, stdout } = strictTsc(folder, "--project", ".");
  const withLines = stdout.replace(
    /^(policy\d+\.mts)\((\d+),.*$/gm,
    (error, file, line) => `${error}\n${read(file).split("\n")[line - 1]}`,
  );
  return status === 0 ? withLines : `exit status ${status}\n${withLines}`;
}
