import { afterAll, onTestFinished } from "vitest";
import { createSandbox, type Sandbox } from "./sandbox.ts";

/** One sandbox, and so one daemon, for a whole test file. */
export async function sharedSandbox(configuration?: object): Promise<Sandbox> {
  const sandbox = await createSandbox(configuration);
  afterAll(sandbox.close);
  return sandbox;
}

/** A sandbox for the running test alone. */
export async function ownSandbox(configuration?: object): Promise<Sandbox> {
  const sandbox = await createSandbox(configuration);
  onTestFinished(sandbox.close);
  return sandbox;
}
