// Against the Python SDK as PyPI has it. `.ci/python` installs that.
import { execFile } from "node:child_process";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { promisify } from "node:util";
import { describe, expect, onTestFinished, test } from "vitest";
import { databaseUrl, emptySchema } from "../adapters/postgres/testing/database.ts";
import { projectRoot } from "../testing/paths.ts";
import { serve } from "./testing/client.ts";
import { python, pythonEnvironment } from "./testing/python.ts";

/** `move` gives the address at which the conversation goes on, or nothing to end it. */
async function runCase(name, { connection, place }, move = async () => "") {
  const running = promisify(execFile)(python, [join(projectRoot, "server/testing/sdk_cases.py"), name], {
    cwd: place.folder,
    env: pythonEnvironment(connection),
  });
  const { child } = running;
  onTestFinished(() => void child.kill());
  createInterface(child.stdout).on("line", async (line) => {
    if (line === "waiting") child.stdin.write(`${(await move()) ?? ""}\n`);
  });
  return JSON.parse((await running).stdout.trim().split("\n").at(-1));
}

const denied = (reason) => expect.stringMatching(new RegExp(`denied publish: ${reason}$`));

describe.skipIf(!python)("the Python SDK", () => {
  test("and the server hash generated events alike, and tell unset from empty", async () => {
    expect(await runCase("hashes", await serve())).toEqual({
      agreed: [true, true],
      edits: ["INVALID_ARGUMENT"],
    });
  });

  test("has its helpers answered", async () => {
    expect(await runCase("helpers", await serve())).toEqual({
      valid: [true, false],
      slices: [true, true],
      reasons: ["tainted"],
      pay: [false, true],
      swapped: true,
      spans: [],
      refused: ["UNIMPLEMENTED", "UNIMPLEMENTED", "PERMISSION_DENIED"],
    });
  });

  test("loses the ToolResult of an edited message, which becomes unattributed", async () => {
    expect(await runCase("edited", await serve())).toEqual({
      kept: denied("tainted"),
      edited: denied("unattributed"),
      "own rule": denied("unattributed"),
      fresh: "published",
    });
  });

  test("takes taint from the error of a call that ran, by its arguments, and none from a denial", async () => {
    const heard = [denied("tainted"), "published", "published"];
    expect(await runCase("failed", await serve())).toEqual({ langchain: heard, adk: heard });
  });

  test("keeps its taint when the server is killed in the middle of a conversation", async () => {
    let server = await serve();
    let kills = 0;
    const heard = await runCase("moved", server, async () => {
      if (kills++ === 2) return undefined;
      await server.stop("SIGKILL");
      server = await serve([], server.place);
      return server.connection.url;
    });
    expect(heard).toEqual([denied("tainted"), denied("tainted")]);
  });

  test.skipIf(!databaseUrl)("holds one conversation with two replicas in turn", async () => {
    const args = ["--database", (await emptySchema()).url];
    const first = await serve(args);
    const second = await serve(args, first.place);
    const turns = [second, first, second];
    const heard = await runCase("moved", first, async () => turns.shift()?.connection.url);
    expect(heard).toEqual([denied("tainted"), denied("tainted"), denied("tainted")]);
  });
});
