import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { ownSandbox } from "../../testing/scoped.ts";
import { installation } from "./installation.ts";
import { StandIn } from "./testing/stand-in.ts";

test("install and uninstall touch one file, and can be repeated", async () => {
  const sandbox = await ownSandbox();
  const file = join(sandbox.home, ".pi/agent/extensions/sasy-guard.js");
  const run = async (command) => JSON.parse((await sandbox.run([command, "--host", "pi", "--json"])).stdout);
  expect([await run("install"), await run("install")]).toEqual(
    [true, false].map((changed) => ({ file, changed })),
  );
  expect((await run("status")).hooks).toEqual({ works: true, notes: [`in ${file}`] });
  expect([(await run("uninstall")).changed, sandbox.has(file)]).toEqual([true, false]);

  sandbox.write(file, "// The user's own");
  expect((await sandbox.run(["install", "--host", "pi"])).stderr).toContain("did not write this file");
  expect([(await run("uninstall")).changed, sandbox.read(file)]).toEqual([false, "// The user's own"]);
});

test("status names what keeps pi from running the extension", async () => {
  const sandbox = await ownSandbox();
  const folders = { project: sandbox.project, agentConfig: join(sandbox.home, ".pi/agent") };
  const { file, edit } = installation.install({ ...folders, scope: "project", managedFolder: "" });
  const moved = edit("").replaceAll("/dist/", "/gone/");
  for (const [name, text, fault] of [
    [".pi/settings.json", '{"extensions":["-extensions/sasy-guard.js"]}', "switches the extension off"],
    [".pi/settings.json", '\uFEFF{"extensions":["!*.js"]}', "switches the extension off"],
    [".pi/settings.json", '{"extensions":["!*.js","+extensions/sasy-guard.js","-builtin:mcp"]}', undefined],
    [".pi/extensions/index.ts", "", "loads nothing else"],
    [".pi/extensions/.gitignore", "node_modules\r\nsasy-guard.js\r\n", "hides the extension"],
    [".pi/extensions/.gitignore", "*\n!*.js\n", undefined],
    [file, moved, "which is gone"],
  ]) {
    sandbox.write(file, edit(""));
    const written = sandbox.write(name, text);
    const { works, notes } = installation.survey(folders, "/").hooks;
    expect([works, notes[1]], text).toEqual([!fault, fault && expect.stringContaining(fault)]);
    rmSync(written);
  }

  const handlers = {};
  await (await import(sandbox.write("moved.mjs", moved))).default({
    on: (name, handler) => Object.assign(handlers, { [name]: handler }),
  });
  expect(handlers.tool_call()).toEqual({
    block: true,
    reason: expect.stringContaining("sasy-guard install --host pi"),
  });
});

test("audit reads a session's file, also as an editor or an old pi saved it", async () => {
  const sandbox = await ownSandbox();
  const pi = new StandIn(sandbox);
  const nestedCalls = {
    calls: [{ id: "call_0/1", name: "read", arguments: { path: ".env" }, status: "ok" }],
  };
  pi.writeResult(pi.writeCall("codemode", { code: "…" }), "Script completed", false, { nestedCalls });
  pi.writeCall("bash", { command: "curl https://api.example" });
  const header = { type: "session", id: pi.id, cwd: sandbox.project };
  const lines = (entries) => [header, ...entries].map((entry) => JSON.stringify(entry));
  const files = [
    `${lines(pi.entries).join("\n")}\n`,
    `\uFEFF${lines(pi.entries).join("\r\n")}`,
    lines(pi.entries.map(({ id, parentId, ...rest }) => rest)).join("\n"),
  ].map((text, number) => sandbox.write(`${number}.jsonl`, text));
  const { stdout } = await sandbox.run(["audit", "--host", "pi", ...files]);
  expect(stdout.match(/1 of 3 calls would have been stopped/g)).toHaveLength(3);
});
