import { expect, test } from "vitest";
import { project } from "../testing/project.ts";
import { strictTsc } from "../testing/strict.ts";

test("the starter passes its tests, is covered, tidy and compiled, type-checks and runs", async () => {
  const { folder, sasy, node, read, has, linkPackage } = project();
  linkPackage();
  expect((await sasy("init", "guard")).status).toBe(0);
  expect(await sasy("test", "--coverage-threshold", "100")).toMatchObject({ status: 0, stderr: "" });
  expect((await sasy("fmt", "--check", "guard/policy.dl")).status).toBe(0);
  expect((await sasy("compile", "guard/policy.dl", "-o", "guard/policy.dl.mjs", "--check")).status).toBe(0);
  expect(strictTsc(folder, "--noEmit", "--checkJs", "guard/agent.mjs")).toEqual({ status: 0, stdout: "" });
  expect(node("guard/agent.mjs").stdout).toBe("deny\nCustomer data may not leave the company\n");
  expect(has(`guard/${/\$schema=(.*)/.exec(read("guard/sessions.yaml"))[1]}`)).toBe(true);
});

test("nothing is written if any of the files exists", async () => {
  const { sasy, read, has } = project({ "agent.mjs": "mine" });
  const { status, stderr } = await sasy("init");
  expect(stderr).toContain("agent.mjs: error: this file exists");
  expect([status, read("agent.mjs"), has("policy.dl")]).toEqual([2, "mine", false]);
});
