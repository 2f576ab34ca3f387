// Users commit generated modules. Those in fixtures/released stay as they were written: never generate them again.
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { project } from "../../cli/testing/project.ts";
import { transpile } from "../../compiler/emit/transpile.ts";
import { typeErrorsIn } from "../../compiler/testing/type-check.ts";
import { projectRoot } from "../../testing/paths.ts";
import { createSession } from "../index.ts";
import { interfaceVersion } from "./policy.ts";

const folder = join(projectRoot, "fixtures", "released");
const releases = readdirSync(folder);

const main = `
import { replay } from "sasy";
import policy from "./policy.mjs";
import events from "./events.mjs";
const outcomes = Array.from(replay(policy, events), ({ decision: { verdict, reasons } }) => ({
  verdict,
  reasons: reasons.filter(({ kind }) => kind !== "error").map(({ message }) => message),
}));
console.log(JSON.stringify(outcomes));`;

test("a module of the current interface is kept", () => {
  expect(releases).toContain(`interface-${interfaceVersion}`);
});

test.each(releases)("the module in %s still type-checks and decides", (release) => {
  const read = (name) => readFileSync(join(folder, release, name), "utf8");
  const module = read("module.ts.txt");
  const lines = read("sessions.jsonl").trim().split("\n");
  const { linkPackage, node } = project({
    "policy.mjs": transpile(module, "esm"),
    "events.mjs": `export default [${lines}];`,
    "main.mjs": main,
  });
  linkPackage();
  const { stdout, stderr } = node("main.mjs");
  expect(stderr).toBe("");
  expect(JSON.parse(stdout)).toEqual(lines.flatMap((line) => JSON.parse(line).expect ?? []));
  expect(typeErrorsIn([module])).toBe("");
});

test("a module from a newer release is refused", () => {
  const policy = {
    interfaceVersion: interfaceVersion + 1,
    name: "p.dl",
    functors: [],
    evaluator: () => ({}),
  };
  expect(() => createSession(policy)).toThrow("p.dl was compiled by a newer sasy");
});
