import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { project } from "../../cli/testing/project.ts";
import { strictTsc } from "../../cli/testing/strict.ts";
import { projectRoot } from "../../testing/paths.ts";
import { generate } from "../generate.ts";
import { analysed } from "./analysed.ts";
import { policies } from "./programs.ts";
import { runs, timeout } from "./runs.ts";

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

test("the modules of generated policies pass a strict type check", { timeout }, () => {
  const { folder, write, read } = project({ "tsconfig.json": JSON.stringify({ compilerOptions }) });
  for (const [at, source] of fc.sample(policies(), runs(60)).entries()) {
    write(`policy${at}.mts`, generate(analysed(source), "ts").code);
  }
  const { status, stdout } = strictTsc(folder, "--project", ".");
  const withLines = stdout.replace(
    /^(policy\d+\.mts)\((\d+),.*$/gm,
    (error, file, line) => `${error}\n${read(file).split("\n")[line - 1]}`,
  );
  expect(withLines).toBe("");
  expect(status).toBe(0);
});
