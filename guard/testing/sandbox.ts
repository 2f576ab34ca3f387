import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readFileSync,
  realpathSync,
  rmSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import type { Exit } from "../../testing/in-process.ts";
import { askOrStart } from "../client/start.ts";
import { program } from "../core/paths.ts";
import type { Environment, Request } from "../core/protocol.ts";
import { runningDaemon } from "../daemon/process.ts";
import { mockOsv } from "./mock-osv.ts";
import { mockNpmRegistry, mockPyPi } from "./mock-registries.ts";

export type Sandbox = Awaited<ReturnType<typeof createSandbox>>;

export async function runProgram(
  file: string,
  args: readonly string[],
  cwd: string,
  env: Environment,
  input = "",
): Promise<Exit> {
  const child = spawn(file, args, { cwd, env });
  child.stdin.on("error", () => undefined).end(input);
  const [stdout, stderr, [status]] = await Promise.all([
    text(child.stdout),
    text(child.stderr),
    once(child, "exit"),
  ]);
  return { status, stdout, stderr };
}

/** A throw-away home and project for the built guard, with every service address set to a mock. */
export async function createSandbox(configuration: object = {}) {
  const root = realpathSync(mkdtempSync(join(tmpdir(), "sasy-")));
  const [home, project, managed] = ["home", "project", "managed"].map((name) => join(root, name)) as [
    string,
    string,
    string,
  ];
  const state = join(home, ".sasy");
  const [osv, npm, pypi] = await Promise.all([mockOsv(), mockNpmRegistry(), mockPyPi()]);
  const addresses = { osvUrl: osv.url, npmRegistry: npm.url, pypiUrl: pypi.url };
  const environment = {
    PATH: [join(root, "bin"), process.env.PATH].join(":"),
    HOME: home,
    TMPDIR: root,
    npm_config_registry: npm.url,
  };

  /** A relative path is in the project. */
  const write = (path: string, content: string | Uint8Array, mode?: number): string => {
    const file = resolve(project, path);
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, content, { mode });
    return file;
  };
  const configure = (fields: object) =>
    write(join(state, "config.json"), JSON.stringify({ ...addresses, ...fields }));
  const run = (args: readonly string[], input?: string) =>
    runProgram(process.execPath, [program.client, ...args], project, environment, input);
  const killDaemon = async (): Promise<void> => {
    const pid = await runningDaemon(state);
    if (pid !== undefined) process.kill(pid, "SIGKILL");
    while (pid !== undefined && (await runningDaemon(state)) === pid) await sleep(10);
  };
  /** As the client does, without a process. On a busy machine the daemon may be slow to start. */
  const request = async (sent: Request) => {
    await askOrStart(state, program.daemon, { command: "status" }).catch(() => undefined);
    return askOrStart(state, program.daemon, sent);
  };

  configure(configuration);
  execFileSync("git", ["init", "--quiet", project], { env: environment });
  return {
    ...{ root, home, project, managed, state, environment, addresses, osv, npm, pypi },
    ...{ write, configure, run, request, killDaemon },
    read: (path: string) => readFileSync(resolve(project, path), "utf8"),
    has: (path: string) => existsSync(resolve(project, path)),
    /** Puts a shell script first on the PATH. */
    fakeProgram: (name: string, script: string) =>
      write(join(root, "bin", name), `#!/bin/sh\n${script}\n`, 0o755),
    async close(): Promise<void> {
      await killDaemon();
      for (const server of [osv, npm, pypi]) server.close();
      rmSync(root, { recursive: true, force: true });
    },
  };
}
