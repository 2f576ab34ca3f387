import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { conformanceFolder, hasConformance } from "../../testing/paths.ts";
import { runSasy } from "../testing/project.ts";

const folder = join(conformanceFolder, "datalog");
const programs = hasConformance
  ? readdirSync(folder).filter((file) => file.endsWith(".dl"))
  : ["each program"];

const sortedLines = (text) => text.split("\n").filter(Boolean).sort();

test.skipIf(!hasConformance).each(programs)("%s gives its expected rows", async (program) => {
  const { status, stdout, stderr } = await runSasy(["query", "--no-prelude", join(folder, program)]);
  expect(status, stderr).toBe(0);
  expect(sortedLines(stdout)).toEqual(
    sortedLines(readFileSync(join(folder, program.replace(/dl$/, "expected")), "utf8")),
  );
});
