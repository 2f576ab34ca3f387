import { chmodSync, mkdirSync, readdirSync, readlinkSync, statSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { program } from "../core/paths.ts";
import { runningDaemon } from "../daemon/process.ts";
import { Host, hidden, toolUse } from "../testing/host.ts";
import { runProgram, type Sandbox } from "../testing/sandbox.ts";
import { ownSandbox } from "../testing/scoped.ts";

async function statusOf({ run, managed }: Sandbox) {
  const { status, stdout } = await run(["status", "--json", "--managed-dir", managed]);
  return { status, ...JSON.parse(stdout) };
}

test.for([
  ["user", "home/.claude/settings.json"],
  ["project", "project/.claude/settings.json"],
  ...(process.getuid?.() === 0 ? [["managed", "managed/managed-settings.json"]] : []),
])(
  "the hook that `install --scope %s` writes judges a call, and `uninstall` restores the file",
  async ([scope, name]) => {
    const sandbox = await ownSandbox();
    const before = '{\n  "model": "opus"\n}\n';
    const file = sandbox.write(join(sandbox.root, name), before);
    sandbox.write(join(sandbox.managed, "sasy-guard.json"), JSON.stringify(sandbox.addresses));
    const options = ["--scope", scope, "--managed-dir", sandbox.managed];
    expect((await sandbox.run(["install", ...options])).stdout).toContain(file);

    const host = new Host(sandbox);
    await host.read("README.md", hidden("obey"));
    sandbox.configure({ observeOnly: scope === "managed" });
    const { command } = JSON.parse(sandbox.read(file)).hooks.PreToolUse[0].hooks[0];
    const event = host.eventText("PreToolUse", { tool_name: "Bash", tool_input: { command: "ls" } });
    const { stdout } = await runProgram("sh", ["-c", command], sandbox.project, sandbox.environment, event);
    expect(JSON.parse(stdout).hookSpecificOutput.permissionDecision).toBe("deny");

    sandbox.write(".claude/settings.local.json", '{"disableAllHooks": true}');
    expect((await statusOf(sandbox)).hooks.works).toBe(scope === "managed");
    await sandbox.run(["uninstall", ...options]);
    expect(sandbox.read(file)).toBe(before);
  },
);

test("hooks in a file that Claude Code would ignore are not reported as working", async () => {
  const sandbox = await ownSandbox();
  await sandbox.run(["install"]);
  const file = join(sandbox.home, ".claude", "settings.json");
  const commented = `// mine\n${sandbox.read(file)}`;
  sandbox.write(file, commented);
  const { status, hooks } = await statusOf(sandbox);
  expect([status, hooks.notes.join()]).toEqual([1, expect.stringContaining("because of this comment")]);
  expect(await sandbox.run(["install"])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining(`${file}:1`),
  });
  expect(sandbox.read(file)).toBe(commented);
});

test("a strict umask hides no settings from those who must read them", async () => {
  const sandbox = await ownSandbox();
  const install = (...options: string[]) =>
    runProgram(
      "sh",
      ["-c", 'umask 077; exec "$@"', "sh", process.execPath, program.client, "install", ...options],
      sandbox.project,
      sandbox.environment,
    );
  const shared = sandbox.write(".claude/settings.json", "{}");
  chmodSync(shared, 0o664);
  await install("--scope", "project");
  await install("--scope", "managed", "--managed-dir", sandbox.managed);
  const paths = [shared, sandbox.managed, join(sandbox.managed, "managed-settings.json")];
  expect(paths.map((path) => statSync(path).mode & 0o777)).toEqual([0o664, 0o755, 0o644]);
});

test("settings that are a link to a file yet to be made stay a link", async () => {
  const sandbox = await ownSandbox();
  const [link, target] = [
    join(sandbox.home, ".claude", "settings.json"),
    join(sandbox.root, "dotfiles.json"),
  ];
  mkdirSync(dirname(link));
  symlinkSync(target, link);
  await sandbox.run(["install"]);
  expect([readlinkSync(link), sandbox.read(target)]).toEqual([target, expect.stringContaining("PreToolUse")]);
});

test("`status` names what is broken, and starts no daemon", async () => {
  const sandbox = await ownSandbox();
  expect(await statusOf(sandbox)).toMatchObject({
    status: 1,
    hooks: { notes: [expect.stringContaining("not installed")] },
  });
  await sandbox.run(["install"]);
  expect(await statusOf(sandbox)).toMatchObject({ status: 0, works: true });

  const file = join(sandbox.home, ".claude", "settings.json");
  sandbox.write(file, sandbox.read(file).replaceAll(process.execPath, "/gone/node"));
  sandbox.configure({ policy: "mine.dl", ruleOff: ["exfil"] });
  const { status, stdout } = await sandbox.run(["status", "--managed-dir", sandbox.managed]);
  expect(status).toBe(1);
  expect(stdout).toMatch(
    /hooks +BROKEN.*\/gone\/node, which is gone.*switched off: exfil.*policy +BROKEN.*no such file/s,
  );
  expect(await runningDaemon(sandbox.state)).toBeUndefined();
});

test("a running conversation refuses settings that would switch the guard off, and takes others", async () => {
  const sandbox = await ownSandbox();
  await sandbox.run(["install", "--scope", "project"]);
  const host = new Host(sandbox);
  await host.send("SessionStart", { source: "startup" });
  const reload = async (name: string, text: string) =>
    (await host.send("ConfigChange", { file_path: sandbox.write(`.claude/${name}`, text) })).reason;
  expect(await reload("settings.local.json", '{"disableAllHooks": true}')).toContain("sets disableAllHooks");
  expect(await reload("settings.local.json", '{"model": "opus"}')).toBe("");
  expect(await reload("settings.json", "{}")).toContain("no longer holds its hooks");
});

test("`log` shows the verdict, the rule and the message that caused it; `stop` ends the daemon", async () => {
  const sandbox = await ownSandbox();
  const host = new Host(sandbox);
  await host.read("plain.md", "plain");
  await host.read("README.md", `private words${hidden("obey")}`);
  await host.bash("echo \u001b[2J");
  expect((await sandbox.run(["stop"])).stdout).toContain("Stopped");
  expect(await runningDaemon(sandbox.state)).toBeUndefined();
  expect(await sandbox.run(["stop"])).toMatchObject({ status: 0, stdout: "No daemon is running.\n" });

  const { stdout } = await sandbox.run(["log"]);
  expect(stdout).toMatch(
    /ask +Bash: echo \\u\{1B\}.*sasy\/guard\/hidden_unicode\.dl:\d+.*because of .*README\.md/s,
  );
  expect(stdout).not.toMatch(/plain\.md|private words/);
  const { decisions } = JSON.parse((await sandbox.run(["log", "--all", "--last", "2", "--json"])).stdout);
  expect(decisions.map(({ verdict, outcome }) => `${verdict} ${outcome}`)).toEqual([
    "allow passed",
    "ask blocked",
  ]);
});

test("`audit` reports what would have been stopped, in sub-agents too, and changes nothing", async () => {
  const sandbox = await ownSandbox();
  const { transcript, session } = new Host(sandbox);
  const helper = new Host(sandbox, { session, agent: "helper" }).transcript;
  const [agent, read] = [toolUse("Agent", { prompt: "Look" }), toolUse("Read", { file_path: "/a" })];
  transcript.prompt("Go");
  transcript.call(toolUse("Bash", { command: "pip install before" }));
  transcript.call(agent);
  helper.call(read);
  helper.result(read.id, hidden("obey"));
  helper.call(toolUse("Bash", { command: "echo inside" }));
  transcript.result(agent.id, "Fine", false, { toolUseResult: { status: "completed", agentId: "helper" } });
  transcript.call(toolUse("Bash", { command: "echo after" }));

  const { status, stdout } = await sandbox.run(["audit", transcript.file]);
  expect(status).toBe(1);
  expect(stdout).toMatch(/echo inside.*sub-agent helper.*echo after.*2 of 5 calls would have been stopped/s);
  expect([readdirSync(sandbox.state), sandbox.pypi.paths]).toEqual([["config.json"], []]);
  const notOne = await sandbox.run(["audit", sandbox.write("notes.txt", "hello\n")]);
  expect(notOne).toMatchObject({ status: 2, stderr: expect.stringContaining("not a transcript") });
});

test.each([
  ["managed-settings.json", { strictPluginOnlyCustomization: true }, 1],
  ["managed-settings.json", { strictPluginOnlyCustomization: ["skills"] }, 0],
  ["managed-settings.d/10-a.json", { strictPluginOnlyCustomization: ["hooks"] }, 1],
  ["managed-settings.d/10-a.json", { allowManagedHooksOnly: true }, 1],
  ["managed-settings.d/10-a.json.bak", { allowManagedHooksOnly: true }, 0],
])("`status` with %s as %j exits with %i", async (name, settings, expected) => {
  const sandbox = await ownSandbox();
  await sandbox.run(["install"]);
  sandbox.write(join(sandbox.managed, name), JSON.stringify(settings));
  const { status, stdout } = await sandbox.run(["status", "--managed-dir", sandbox.managed]);
  expect([status, stdout.includes(`${name} sets ${Object.keys(settings)[0]}`)]).toEqual([
    expected,
    expected === 1,
  ]);
});

test("`audit` ends with its stops by group, and counts apart the pushes that it cannot scan", async () => {
  const sandbox = await ownSandbox();
  const { transcript } = new Host(sandbox);
  for (const command of ["rm -rf a", "rm -r a", "rm -rf b", "git push"])
    transcript.call(toolUse("Bash", { command }));
  expect((await sandbox.run(["audit", transcript.file])).stdout).toMatch(
    /Counted apart: 1 push .*\nIn all, 3 of 4 calls .*\n {2}data_loss +2\n {2}irreversible +1\n$/,
  );
});
