import { afterAll, onTestFinished } from "vitest";
import { runInProcess } from "../../testing/in-process.ts";
import { createSandbox, type Sandbox } from "./sandbox.ts";

/** Only the hook, which reads standard input and exits, gets a process of its own. */
async function testSandbox(configuration?: object): Promise<Sandbox> {
  const sandbox = await createSandbox(configuration);
  const { project, environment } = sandbox;
  const run: Sandbox["run"] = (args, input) =>
    args[0] === "hook"
      ? sandbox.run(args, input)
      : runInProcess("guard/commands/commands.js", args, project, environment);
  return { ...sandbox, run };
}

/** One sandbox, and so one daemon, for a whole test file. */
export async function sharedSandbox(configuration?: object): Promise<Sandbox> {
  const sandbox = await testSandbox(configuration);
  afterAll(sandbox.close);
  return sandbox;
}

/** A sandbox for the running test alone. */
export async function ownSandbox(configuration?: object): Promise<Sandbox> {
  const sandbox = await testSandbox(configuration);
  onTestFinished(sandbox.close);
  return sandbox;
}
