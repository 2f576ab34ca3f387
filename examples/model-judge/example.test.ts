import { execFile } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { projectRoot } from "../../testing/paths.ts";

test("the example prints what its page shows", async () => {
  const args = [
    "--import",
    "tsx",
    "--import",
    "./adapters/testing/no-network.ts",
    "examples/model-judge/main.ts",
  ];
  const { stdout, stderr } = await promisify(execFile)(process.execPath, args, { cwd: projectRoot });
  const page = readFileSync(join(projectRoot, "docs", "asking-a-model.md"), "utf8");
  expect([stdout, stderr]).toEqual([/```text\n(.*?)```/s.exec(page)[1], ""]);
});
