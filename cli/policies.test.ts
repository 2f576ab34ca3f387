// Whole policies, from their text to a checked module and its decisions.
import { readdirSync, readFileSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { globSync } from "tinyglobby";
import { expect, test } from "vitest";
import { emitModule } from "../compiler/emit/module.ts";
import { compile } from "../compiler/index.ts";
import { planProgram } from "../compiler/strategies/index.ts";
import { analysed } from "../compiler/testing/analysed.ts";
import { typeErrorsIn } from "../compiler/testing/type-check.ts";
import { conformanceFolder, hasConformance, projectRoot } from "../testing/paths.ts";
import { project, runSasy } from "./testing/project.ts";
import { strictTsc } from "./testing/strict.ts";

const conformancePolicies = join(conformanceFolder, "policies");

test("the fixtures pass with no warning, and every rule and condition is covered", async () => {
  const folders = ["fixtures/approval", "fixtures/information-flow"];
  const { status, stdout, stderr } = await runSasy(["test", ...folders, "--coverage-threshold", "100"]);
  expect([status, stderr], stdout).toEqual([0, ""]);
});

test("a long policy in Soufflé's own manner, with gates, includes and functors, passes with no warning", async () => {
  expect(await runSasy(["test", "fixtures/clinic"])).toEqual({
    status: 0,
    stdout: "35 passed, 0 failed\n",
    stderr: "",
  });
});

test.skipIf(!hasConformance)("the conformance policies meet every expectation", async () => {
  const expectations = readdirSync(conformancePolicies, { recursive: true })
    .filter((file) => file.endsWith(".jsonl"))
    .flatMap((file) => readFileSync(join(conformancePolicies, file), "utf8").trim().split("\n"))
    .flatMap((line) => JSON.parse(line).expect ?? []);
  const { status, stdout } = await runSasy(["test", conformancePolicies]);
  expect([status, stdout]).toEqual([0, `${expectations.length} passed, 0 failed\n`]);
});

test("each of those policies compiles to a strict module that shows its rules", () => {
  const { folder, write, linkPackage } = project({ "package.json": '{"type":"module"}' });
  linkPackage();
  const sources = [join(projectRoot, "fixtures"), ...(hasConformance ? [conformancePolicies] : [])];
  const policies = sources.flatMap((cwd) => globSync("**/policy.dl", { cwd, absolute: true }));

  const modules = policies.map((file, index) => {
    const source = readFileSync(file, "utf8");
    const { code } = compile(source, { file });
    for (const head of source.match(/^\w+\(.*?:-/gm) ?? []) expect(code, file).toContain(head);
    const module = `${index}-${basename(dirname(file))}.ts`;
    write(module, code);
    return module;
  });
  expect(strictTsc(folder, "--noEmit", ...modules)).toEqual({ status: 0, stdout: "" });
});

test.skipIf(!hasConformance)("so do the plain Datalog programs, with a query for each output", () => {
  const modules = globSync("datalog/*.dl", { cwd: conformanceFolder, absolute: true }).map((file) => {
    const program = analysed(readFileSync(file, "utf8"), { file, prelude: false });
    return emitModule(planProgram(program, program.outputs)).typescript;
  });
  expect(modules.length).toBeGreaterThan(0);
  expect(typeErrorsIn(modules)).toBe("");
});
