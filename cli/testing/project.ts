import { spawn, spawnSync } from "node:child_process";
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { onTestFinished } from "vitest";
import { type Exit, runInProcess } from "../../testing/in-process.ts";
import { projectRoot } from "../../testing/paths.ts";

const main = join(projectRoot, "dist", "cli", "main.js");

/** Whether progress is printed depends on the machine's speed. */
function withoutProgress({ status, stdout, stderr }: Exit): Exit {
  return { status, stdout, stderr: stderr.replace(/^.*, now at .*\n/gm, "") };
}

/** Runs the built command in this process. */
export async function runSasy(args: readonly string[], cwd = projectRoot): Promise<Exit> {
  return withoutProgress(await runInProcess("cli/commands.js", args, cwd));
}

/** A temporary folder with these files, removed when the running test ends. */
export function project(files: Record<string, string | Uint8Array> = {}) {
  const folder = realpathSync(mkdtempSync(join(tmpdir(), "sasy-")));
  onTestFinished(() => rmSync(folder, { recursive: true, force: true }));
  const path = (name: string) => join(folder, name);
  const write = (name: string, content: string | Uint8Array) => {
    mkdirSync(dirname(path(name)), { recursive: true });
    writeFileSync(path(name), content);
  };
  for (const [name, content] of Object.entries(files)) write(name, content);

  return {
    folder,
    path,
    write,
    read: (name: string) => readFileSync(path(name), "utf8"),
    has: (name: string) => existsSync(path(name)),
    /** Lets the folder's files import `sasy`. */
    linkPackage: () => {
      mkdirSync(path("node_modules"));
      symlinkSync(projectRoot, path("node_modules/sasy"), "junction");
    },
    node: (file: string) => spawnSync(process.execPath, [file], { cwd: folder, encoding: "utf8" }),
    sasy: (...args: string[]) => runSasy(args, folder),
    /** For how the process ends, and for what it hands on to another program. */
    sasyProcess: (...args: string[]) =>
      withoutProgress(spawnSync(process.execPath, [main, ...args], { cwd: folder, encoding: "utf8" })),
    /** Starts a command that keeps running, and returns a reader of all that it has printed. */
    start: (...args: string[]) => {
      const child = spawn(process.execPath, [main, ...args], { cwd: folder });
      onTestFinished(() => void child.kill());
      let output = "";
      for (const stream of [child.stdout, child.stderr]) {
        stream.on("data", (chunk) => {
          output += chunk;
        });
      }
      return () => output;
    },
  };
}
