// Whole policies, from their text to a checked module and its decisions.
import { cpSync, readdirSync, readFileSync } from "node:fs";
import { basename, join } from "node:path";
import { expect, test } from "vitest";
import { conformanceFolder, hasConformance, projectRoot } from "../testing/paths.ts";
import { project, runSasy } from "./testing/project.ts";
import { strictTsc } from "./testing/strict.ts";

const conformancePolicies = join(conformanceFolder, "policies");

test("the fixtures pass with no warning, and every rule and condition is covered", () => {
  const folders = ["fixtures/approval", "fixtures/information-flow"];
  const { status, stdout, stderr } = runSasy(["test", ...folders, "--coverage-threshold", "100"]);
  expect([status, stderr], stdout).toEqual([0, ""]);
});

test.skipIf(!hasConformance)("the conformance policies meet every expectation", () => {
  const expectations = readdirSync(conformancePolicies, { recursive: true })
    .filter((file) => file.endsWith(".jsonl"))
    .flatMap((file) => readFileSync(join(conformancePolicies, file), "utf8").trim().split("\n"))
    .flatMap((line) => JSON.parse(line).expect ?? []);
  const { status, stdout } = runSasy(["test", conformancePolicies]);
  expect([status, stdout]).toEqual([0, `${expectations.length} passed, 0 failed\n`]);
});

test("each of those policies compiles to a strict module that shows its rules", () => {
  const { folder, path, sasy, linkPackage, read } = project({ "package.json": '{"type":"module"}' });
  linkPackage();
  cpSync(join(projectRoot, "fixtures"), path("fixtures"), { recursive: true });
  if (hasConformance) cpSync(conformancePolicies, path("conformance"), { recursive: true });
  const policies = ["fixtures", ...(hasConformance ? ["conformance"] : [])].flatMap((source) =>
    readdirSync(path(source), { recursive: true })
      .filter((file) => basename(file) === "policy.dl")
      .map((file) => join(source, file)),
  );

  expect(sasy("compile", ...policies).status).toBe(0);
  const modules = policies.map((policy) => `${policy}.ts`);
  expect(strictTsc(folder, "--noEmit", ...modules)).toEqual({ status: 0, stdout: "" });
  for (const policy of policies) {
    const heads = read(policy).match(/^\w+\(.*?:-/gm) ?? [];
    expect(
      heads.filter((head) => !read(`${policy}.ts`).includes(head)),
      policy,
    ).toEqual([]);
  }
});
