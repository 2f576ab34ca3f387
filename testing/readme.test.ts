import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { project } from "../cli/testing/project.ts";
import { strictTsc } from "../cli/testing/strict.ts";
import { analyse } from "../compiler/check/index.ts";
import { projectRoot } from "./paths.ts";

const readme = readFileSync(join(projectRoot, "README.md"), "utf8");
const sample = (language) => new RegExp(`^\`{3}${language}\n(.*?)^\`{3}$`, "ms").exec(readme)[1];

test("the README's policy compiles quietly, and its program prints what its comments say", async () => {
  const { folder, sasy, node, linkPackage } = project({
    "package.json": '{"type":"module"}',
    "policy.dl": sample("prolog"),
    "main.ts": sample("ts"),
  });
  linkPackage();
  expect(await sasy("compile", "policy.dl", "-o", "policy.dl.js")).toMatchObject({ status: 0, stderr: "" });
  expect(strictTsc(folder, "main.ts")).toEqual({ status: 0, stdout: "" });

  const promised = [...sample("ts").matchAll(/^console\.log\(.*\/\/ (\w+)/gm)].map(([, word]) => `${word}\n`);
  expect(promised).not.toEqual([]);
  expect(node("main.js")).toMatchObject({ status: 0, stdout: promised.join(""), stderr: "" });
});

test("the examples of docs/rules.md make one policy with no warning", () => {
  const page = readFileSync(join(projectRoot, "docs/rules.md"), "utf8");
  const rules = [...page.matchAll(/^```prolog\n(.*?)^```$/gms)].map(([, text]) => text);
  expect(rules.length).toBeGreaterThan(5);
  expect(analyse(rules.join("\n")).diagnostics).toEqual([]);
});
