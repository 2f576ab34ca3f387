// The pushes are only judged. The tokens are made up here, so that no scanner finds one in this file.
import { createHash } from "node:crypto";
import { rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, test } from "vitest";
import { Host, toolUse } from "../testing/host.ts";
import { pushedRepository } from "../testing/repository.ts";
import { sharedSandbox } from "../testing/scoped.ts";

const sandbox = await sharedSandbox({ ruleOn: ["secret_scan"] });
const value = createHash("sha512").update("made up").digest("base64").replace(/\W/g, "").slice(0, 36);
const token = `${"ghp"}_${value}`;
const leak = `one\ntwo\nconst token = "${token}";\n`;

/** `SASY_GITLEAKS` names a real gitleaks. One that fails stands for none, whatever this machine has. */
const broken = dirname(sandbox.write(join(sandbox.root, "broken", "gitleaks"), "#!/bin/sh\nexit 1\n", 0o755));
const scanners = [
  ["secretlint", broken],
  ...(process.env.SASY_GITLEAKS ? [["gitleaks", dirname(process.env.SASY_GITLEAKS)]] : []),
];

describe.each(scanners)("with %s", (scanner, folder) => {
  function setUp() {
    const repository = pushedRepository(sandbox);
    const host = new Host(sandbox, {
      cwd: repository.root,
      environment: { PATH: `${folder}:${process.env.PATH}` },
    });
    const judge = (command) => host.before(toolUse("Bash", { command }));
    const expectAll = async (decision, ...commands) => {
      for (const command of commands) expect((await judge(command)).decision, command).toBe(decision);
    };
    return { ...repository, judge, expectAll };
  }

  test("a clean push passes with no scan by the agent", async () => {
    const { commit, write, expectAll } = setUp();
    commit("b.js", `const url = "postgres://app:${value}@localhost/app";\n`);
    write("c.js", "new\n");
    await expectAll(
      "pass",
      "git push",
      "git add -A && git commit -m c && git push origin main",
      "git checkout -b topic && git push -u origin topic",
    );
  });

  test("a token in an unpushed commit is named by its place, and never shown", async () => {
    const { root, commit, judge, expectAll } = setUp();
    commit("my dir/é.js", leak);
    commit("my dir/é.js", "removed again\n");
    const { decision, reason } = await judge("git push");
    expect(decision).toBe("ask");
    expect(reason).toContain(`my dir/é.js:3 (${scanner === "gitleaks" ? "github-pat" : "github"})`);
    expect(reason).not.toContain(value);
    await expectAll(
      "ask",
      `cd /tmp && rtk git -C ${root} push origin HEAD:other`,
      "git tag v1 && git push origin v1",
    );
  });

  test("only what this remote lacks counts", async () => {
    const { git, commit, expectAll } = setUp();
    commit("b.js", leak);
    git("push");
    commit("b.js", `${leak}more\n`);
    git("remote", "add", "fork", "../fork.git");
    await expectAll("pass", "git push");
    await expectAll("ask", "git push fork main");
  });

  test("another branch counts when it is pushed, or brought in first", async () => {
    const { git, commit, expectAll } = setUp();
    git("switch", "-c", "side");
    commit("b.js", leak);
    git("switch", "main");
    await expectAll("pass", "git push", "git push origin --delete side");
    await expectAll(
      "ask",
      "git push origin side",
      "git push --all",
      "git merge side && git push",
      "git checkout - && git push",
    );
  });

  test("the working tree counts if the same call commits it", async () => {
    const { root, write, expectAll } = setUp();
    write("new.js", leak);
    await expectAll("pass", "git push", "git add a.txt && git commit -m x && git push");
    await expectAll(
      "ask",
      "git add . && git commit -m x && git push",
      "git add new.js; git commit -m x; git push",
    );
    write(".gitignore", "new.js\n");
    await expectAll("pass", "git add . && git commit -m x && git push");
    await expectAll(
      "ask",
      "git add -f new.js && git commit -m x && git push",
      "cp new.js b.js && git add . && git commit -m x && git push",
    );
    rmSync(join(root, "new.js"));
    await expectAll("ask", `echo 'token=${token}' > b && git add b && git commit -m x && git push`);
    write("a.txt", leak);
    await expectAll("ask", "git commit -am x && git push");
  });

  test("a line that only a merge adds counts", async () => {
    const { git, commit, expectAll } = setUp();
    git("switch", "-c", "side");
    commit("b.js", "side\n");
    git("switch", "main");
    git("merge", "--no-ff", "--no-commit", "side");
    commit("a.txt", leak);
    await expectAll("ask", "git push");
  });

  test("a push that cannot be scanned needs the agent's own scan", async () => {
    await setUp().expectAll("deny", `git -C ${sandbox.project} push`, 'cd "$elsewhere" && git push');
  });
});
