// `.ci/python` installs what these need.
import { spawnSync } from "node:child_process";
import { mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { describe, expect, test } from "vitest";
import { project } from "../../cli/testing/project.ts";
import { sasyMain } from "../../server/testing/launch.ts";
import { python, pythonEnvironment } from "../../server/testing/python.ts";
import { projectRoot } from "../../testing/paths.ts";

const page = readFileSync(join(projectRoot, "docs", "python.md"), "utf8");
const samples = (language) =>
  [...page.matchAll(new RegExp(`^\`{3}${language}\n(.*?)^\`{3}$`, "gms"))].map(([, text]) => text);
const example = (framework) => join(projectRoot, "examples", "python", `${framework}_agent.py`);

/** As the page has it: in a project that has our package, with the wheel's own `sasy` first on the PATH. */
function serve(args, files = {}) {
  const { folder, path } = project({ "package.json": "{}", ...files });
  mkdirSync(path("node_modules/.bin"), { recursive: true });
  symlinkSync(sasyMain, path("node_modules/.bin/sasy"));
  return spawnSync(
    "npx",
    ["--offline", "--no-update-notifier", "sasy", "serve", "--port", "0", "--", "python", ...args],
    {
      cwd: folder,
      encoding: "utf8",
      env: {
        ...pythonEnvironment(),
        PATH: dirname(python) + delimiter + process.env.PATH,
        PYTHONPATH: folder,
      },
    },
  );
}

describe.skipIf(!python)("the Python examples", () => {
  describe.each(["langchain", "adk", "langroid"])("%s", (framework) => {
    test.each([[[]], [["--async"]]])("prints what the page shows, given %j", (args) => {
      const { status, stdout, stderr } = serve([example(framework), ...args]);
      expect(status, stderr).toBe(0);
      expect(stdout).toBe(samples("text")[1]);
    });
  });

  test.each([
    ["langchain", "langgraph"],
    ["adk", "google-adk"],
    ["langroid", "langroid"],
  ])("%s stops on a version of %s that the SDK does not accept", (framework, name) => {
    const metadata = `${name.replace("-", "_")}-9.9.9.dist-info/METADATA`;
    const result = serve([example(framework)], { [metadata]: `Name: ${name}\nVersion: 9.9.9\n` });
    expect(result).toMatchObject({
      status: 1,
      stdout: "",
      stderr: expect.stringContaining("9.9.9 is installed"),
    });
  });

  test("the page's first program is denied as the page says", () => {
    const { status, stdout, stderr } = serve(["agent.py"], {
      "agent.py": samples("python")[0],
      "policy.dl": samples("prolog")[0],
    });
    expect(status, stderr).toBe(0);
    expect(stdout).toBe(samples("text")[0]);
  });
});
