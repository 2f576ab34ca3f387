import { execFileSync } from "node:child_process";
import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { projectRoot } from "../testing/paths.ts";
import { project } from "./testing/project.ts";
import { strictTsc } from "./testing/strict.ts";

const { scripts: _, ...manifest } = JSON.parse(readFileSync(join(projectRoot, "package.json"), "utf8"));

function npm(cwd, ...args) {
  return execFileSync(
    "npm",
    ["--offline", "--ignore-scripts", "--no-audit", "--no-update-notifier", ...args],
    {
      cwd,
      encoding: "utf8",
      stdio: "pipe",
    },
  );
}

/** Packs a copy with no scripts, since `prepare` would rebuild dist/ under the other running tests. */
function pack() {
  const { folder, path } = project({ "package.json": JSON.stringify(manifest) });
  for (const name of manifest.files) cpSync(join(projectRoot, name), path(name), { recursive: true });
  const [{ filename }] = JSON.parse(npm(folder, "pack", "--json"));
  return path(filename);
}

const program = `import { createSession, type Decision } from "sasy";
import policy from "./policy.dl.js";

const session = createSession(policy);
const read = { tool: "read_confidential", args: {} };
const question = session.record({ role: "user", text: "What do the minutes say?" });
const call = session.record({ role: "assistant", toolCalls: [read], inputs: [question] });
const minutes = session.record({ role: "tool", text: "Minutes", resultOf: read, inputs: [call] });
const reply = session.record({ role: "assistant", text: "In short", inputs: [question, call, minutes] });

const decision: Decision = session.check({ tool: "publish", args: { destination: "external" } }, [reply]);
console.log(JSON.stringify(decision));
`;

test("in an empty project, the packed tarball compiles a policy that type-checks and runs", () => {
  // Only the declared dependencies are there, linked from this checkout so that no registry is needed.
  const links = Object.keys(manifest.dependencies).map((name) => [
    name,
    `file:${join(projectRoot, "node_modules", name)}`,
  ]);
  const { folder, path, node, has } = project({
    "package.json": JSON.stringify({ type: "module", dependencies: Object.fromEntries(links) }),
    "main.ts": program,
    "load.js": `import { loadPolicy } from "sasy/compiler";\nconsole.log((await loadPolicy("policy.dl")).name);`,
  });
  cpSync(join(projectRoot, "fixtures", "information-flow"), folder, { recursive: true });
  npm(folder, "install", pack());
  const sasy = (...args) =>
    execFileSync(path("node_modules/.bin/sasy"), args, { cwd: folder, encoding: "utf8" });

  expect(sasy("test")).toMatch(/^\d\d passed, 0 failed\n$/);
  expect(node("load.js").stdout).toBe("policy.dl\n");
  expect(has("node_modules/sasy/dist/session.schema.json")).toBe(true);

  sasy("compile", "policy.dl");
  expect(strictTsc(folder, "main.ts")).toEqual({ status: 0, stdout: "" });
  expect(JSON.parse(node("main.js").stdout)).toEqual({
    verdict: "deny",
    reasons: [
      {
        kind: "block",
        message: "This text was computed from a confidential document",
        suggestion: "Publish it internally, or write it again from public sources",
        rule: { file: "policy.dl", line: 14 },
      },
    ],
    transforms: [],
  });
});
