import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { runSasy } from "../cli/testing/project.ts";
import { projectRoot } from "../testing/paths.ts";

const read = (path) => readFileSync(join(projectRoot, path), "utf8");

test.each(["langchain", "adk"])("the %s example prints what its page shows", async (name) => {
  const [, main] = JSON.parse(read("package.json")).scripts[`example:${name}`].split(" ");
  const { stdout, stderr } = await promisify(execFile)(
    process.execPath,
    ["--import", "tsx", "--import", "./adapters/testing/no-network.ts", main],
    { cwd: projectRoot },
  );
  expect(stderr).toBe("");
  expect(stdout).toBe(/```text\n(.*?)```/s.exec(read(`docs/${name}.md`))[1]);
});

test("the shop's policy has no warning, and its sessions cover every rule and condition", async () => {
  const { status, stdout, stderr } = await runSasy(["test", "examples/shop", "--coverage-threshold", "100"]);
  expect([status, stderr], stdout).toEqual([0, ""]);
});
