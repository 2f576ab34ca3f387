import { build } from "esbuild";
import { expect, test } from "vitest";
import { generatedMarker } from "../compiler/emit/marker.ts";
import { projectRoot } from "../testing/paths.ts";
import { project } from "./testing/project.ts";
import { policy, stackTrace } from "./testing/samples.ts";

test.each([
  [[], "name a command"],
  [["tset"], "Did you mean test?"],
  [["compile"], "Not enough non-option arguments"],
  [["compile", "policy.dl", "--chekc"], "Unknown argument: chekc"],
  [["compile", "policy.dl", "-o", "a.ts", "-o", "b.ts"], "more than once"],
  [["compile", "absent.dl"], "absent.dl: error: cannot read this file: no such file or directory"],
  [["compile", "."], ".: error: cannot read this file: it is a folder"],
  [["compile", "policy.dl.ts"], "this is a generated module"],
  [["compile", "--", "-x.dl"], "write a path as ./-x.dl"],
  [["test", "absent"], "absent: error: cannot read this path"],
  [["test", "--coverage-threshold", "most"], "takes a percentage"],
])("%j is wrong usage", async (args, message) => {
  const { status, stderr } = await project({ "policy.dl": policy, "policy.dl.ts": generatedMarker }).sasy(
    ...args,
  );
  expect(stderr).toContain(message);
  expect(stderr).not.toMatch(stackTrace);
  expect(status).toBe(2);
});

test("--json holds for an error too", async () => {
  const { stdout } = await project().sasy("query", "absent.dl", "--json");
  expect(JSON.parse(stdout)).toEqual({
    errors: [{ file: "absent.dl", message: "cannot read this file: no such file or directory" }],
  });
});

test("--help lists the commands", async () => {
  const { status, stdout } = await project().sasy("--help");
  expect(stdout).toMatch(/sasy init.*sasy compile.*sasy test.*sasy query.*sasy diff/s);
  expect(status).toBe(0);
});

test("start-up loads no library but the argument parser", async () => {
  const { metafile } = await build({
    absWorkingDir: projectRoot,
    entryPoints: ["cli/main.ts"],
    bundle: true,
    format: "esm",
    platform: "node",
    packages: "external",
    metafile: true,
    write: false,
  });
  const loaded = new Set(["cli/main.ts"]);
  for (const file of loaded) {
    for (const { path, kind } of metafile.inputs[file]?.imports ?? []) {
      if (kind === "import-statement") loaded.add(path);
    }
  }
  expect([...loaded].filter((path) => !/^node:|\.ts$/.test(path))).toEqual(["yargs"]);
});
