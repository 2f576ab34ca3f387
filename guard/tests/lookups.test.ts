import { execFileSync } from "node:child_process";
import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { Host } from "../testing/host.ts";
import { sharedSandbox } from "../testing/scoped.ts";

const sandbox = await sharedSandbox();
const { project, root, environment } = sandbox;
const git = (...args: string[]) => execFileSync("git", args, { cwd: project, env: environment });
const ghLog = sandbox.write(join(root, "gh.log"), "");
sandbox.fakeProgram(
  "gh",
  `echo "$3" >> ${ghLog}; case "$3" in */open) echo PUBLIC;; */closed) echo PRIVATE;; *) exit 1;; esac`,
);
git("remote", "add", "origin", "git@github.com:acme/closed.git");
git("remote", "add", "mirror", "https://github.com/acme/open");
git("init", "--quiet", "vendor/inner");

/** The rows of that relation which the stored check holds. */
async function rowsOf(relation: string, tool: string, input: object) {
  const host = new Host(sandbox);
  await host.call(tool, input);
  const lines = sandbox
    .read(join(sandbox.state, "sessions", `${host.session}.jsonl`))
    .trim()
    .split("\n");
  const { action } = lines.map((line) => JSON.parse(line)).find(({ type }) => type === "check");
  return action.metadata
    .filter(([name]) => name === relation)
    .map(([, a, b = ""]) => `${a} ${b}`.trim())
    .sort();
}

test.for([
  ["git push origin main", ["github.com/acme/closed private"]],
  ["git push -u mirror", ["github.com/acme/open public"]],
  ["git push", ["github.com/acme/closed private", "github.com/acme/open public"]],
  ["git push https://github.com/acme/missing.git", ["github.com/acme/missing unknown"]],
  ["git push $REMOTE", ["unknown"]],
  ["git remote set-url origin https://github.com/acme/open && git push origin", ["unknown"]],
  ["git -c remote.origin.pushurl=x push origin", ["unknown"]],
  ["gh issue create -R acme/open --body hello", ["github.com/acme/open public"]],
  ["gh pr comment https://github.com/acme/closed/pull/1 -b hello", ["github.com/acme/closed private"]],
  ["gh api repos/acme/open/issues -f title=hello", ["github.com/acme/open public"]],
  ["gh gist create notes.txt", ["unknown"]],
  ["git status", []],
] as const)("the visibility of %s", async ([command, rows]) => {
  expect(await rowsOf("visibility", "Bash", { command })).toEqual(rows);
});

test("a remote that is redirected, wherever that is set, counts from the next push", async () => {
  const rows = () => rowsOf("visibility", "Bash", { command: "git push moved" });
  git("remote", "add", "moved", "https://github.com/acme/open");
  onTestFinished(() => void git("remote", "remove", "moved"));
  expect(await rows()).toEqual(["github.com/acme/open public"]);
  git("remote", "set-url", "moved", "https://github.com/acme/closed");
  expect(await rows()).toEqual(["github.com/acme/closed private"]);
  git("config", "--global", "url.https://github.com/acme/open.insteadOf", "https://github.com/acme/closed");
  expect(await rows()).toEqual(["github.com/acme/open public"]);
});

test("a push from a linked work tree is placed too", async () => {
  git(
    "-c",
    "user.name=Dev",
    "-c",
    "user.email=dev@app.example",
    "commit",
    "--quiet",
    "--allow-empty",
    "-m",
    "Start",
  );
  git("worktree", "add", "--quiet", join(root, "linked"));
  const command = "git -C ../linked push origin";
  expect(await rowsOf("visibility", "Bash", { command })).toEqual(["github.com/acme/closed private"]);
});

test("a host that the agent names is not asked", async () => {
  const command = "git push https://code.example/acme/closed";
  expect(await rowsOf("visibility", "Bash", { command })).toEqual(["code.example/acme/closed unknown"]);
  expect(sandbox.read(ghLog)).not.toContain("code.example");
});

test.for([
  ["git push", [`${project} ${project}`]],
  ["cd vendor && git push", [`${project} ${project}/vendor`]],
  ["cd vendor && git -C inner push", [`${project}/vendor/inner ${project}/vendor/inner`]],
  ["(cd vendor/inner && ls); git push", [`${project} ${project}`]],
  ["cd $THERE && git push", []],
] as const)("the repository of %s", async ([command, rows]) => {
  expect(await rowsOf("repository", "Bash", { command })).toEqual(rows);
});

test("a path through a link comes with where it leads, even if nothing is there yet", async () => {
  symlinkSync(join(project, ".claude"), join(project, "notes"));
  const rows = [`${project}/notes/a.json ${project}/.claude/a.json`];
  expect(await rowsOf("real_path", "Write", { file_path: "notes/a.json" })).toEqual(rows);
  expect(await rowsOf("real_path", "Bash", { command: "echo plain > notes/a.json" })).toEqual(rows);
});

test("the guard's own files are named", async () => {
  expect(await rowsOf("guard_path", "Read", {})).toEqual(
    expect.arrayContaining([sandbox.state, expect.stringMatching(/\/dist$/)]),
  );
});
