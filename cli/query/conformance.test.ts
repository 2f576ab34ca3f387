import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { conformanceFolder, hasConformance } from "../../testing/paths.ts";
import { runQuery } from "./run.ts";

const folder = join(conformanceFolder, "datalog");
const programs = hasConformance
  ? readdirSync(folder).filter((file) => file.endsWith(".dl"))
  : ["each program"];

function capture(stream) {
  const spy = vi.spyOn(stream, "write").mockReturnValue(true);
  onTestFinished(() => spy.mockRestore());
  return () => spy.mock.calls.map(([text]) => text).join("");
}

const sortedLines = (text) => text.split("\n").filter(Boolean).sort();

// In this process, since starting the command for each program would take minutes.
test.skipIf(!hasConformance).each(programs)("%s gives its expected rows", async (program) => {
  const [stdout, stderr] = [capture(process.stdout), capture(process.stderr)];
  const status = await runQuery({ policy: join(folder, program), prelude: false, json: false });
  expect(status, stderr()).toBe(0);
  expect(sortedLines(stdout())).toEqual(
    sortedLines(readFileSync(join(folder, program.replace(/dl$/, "expected")), "utf8")),
  );
});
