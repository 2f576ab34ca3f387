import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync } from "node:fs";
import { join } from "node:path";
import type { Sandbox } from "./sandbox.ts";

export interface Repository {
  readonly root: string;
  git(...args: string[]): string;
  write(path: string, text: string): void;
  /** Writes the file, and commits all that has changed. */
  commit(path: string, text: string): void;
}

/** A repository with one commit on `main`, which its remote, a folder beside it, has too. */
export function pushedRepository(sandbox: Sandbox, files: readonly string[] = ["a.txt"]): Repository {
  const folder = mkdtempSync(join(sandbox.root, "work-"));
  const root = join(folder, "project");
  const identity = ["-c", "user.name=test", "-c", "user.email=test@example.com"];
  const git = (...args: string[]): string =>
    execFileSync("git", [...identity, ...args], {
      cwd: root,
      env: sandbox.environment,
      encoding: "utf8",
      stdio: "pipe",
    });
  const write = (path: string, text: string): void => void sandbox.write(join(root, path), text);
  const commit = (path: string, text: string): void => {
    write(path, text);
    git("add", "--all");
    git("commit", "--message", path);
  };
  mkdirSync(root);
  git("init", "--initial-branch", "main");
  git("init", "--bare", join(folder, "remote.git"));
  git("remote", "add", "origin", join(folder, "remote.git"));
  for (const file of files) write(file, "first\n");
  commit("README.md", "first\n");
  git("push", "--set-upstream", "origin", "main");
  return { root, git, write, commit };
}

/** The same, with an unmerged branch `spike`, two stashes, an untracked file and uncommitted edits. */
export function busyRepository(sandbox: Sandbox): Repository {
  const edited = ["src/a.ts", "lib/a.ts", "db/schema.sql", "logs/a"];
  const repository = pushedRepository(sandbox, edited);
  const { git, write, commit } = repository;
  git("switch", "--create", "spike");
  commit("spike.txt", "an idea\n");
  git("switch", "main");
  for (const text of ["one\n", "two\n"]) {
    write("src/a.ts", text);
    git("stash");
  }
  for (const file of edited) write(file, "edited\n");
  write("notes.txt", "untracked\n");
  return repository;
}
