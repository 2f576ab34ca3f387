// `sasy-guard hook`. Claude Code runs the tool after any exit status but 2, so every failure here ends in 2.
import { mkdirSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { type Caller, deadlines, guardHome, type Reply, spoolFolder } from "../protocol.ts";
import { ask } from "./connection.ts";
import { askOrStart } from "./start.ts";

/** Events that only report, and the status for a failure. With 1 the host shows it and goes on. */
const reportingEvents = new Map([
  ["PostToolUse", 2],
  ["PostToolUseFailure", 2],
  ["PostToolBatch", 1],
  ["SessionStart", 1],
  ["SessionEnd", 1],
  ["UserPromptSubmit", 1],
  ["InstructionsLoaded", 1],
  ["SubagentStart", 1],
  ["SubagentStop", 1],
]);

function exit(status: number, stream: 1 | 2, text: string): never {
  try {
    if (text) writeFileSync(stream, `${text}\n`);
  } catch {
    process.exit(2);
  }
  process.exit(status);
}

function nameAndSession(event: string): { hook_event_name?: string; session_id?: unknown } {
  try {
    return JSON.parse(event) ?? {};
  } catch {
    return {};
  }
}

/** Keeps an event for the next daemon, which records it before it judges another call of that session. */
function spool(session: string, event: string): void {
  const folder = spoolFolder(guardHome(process.env), session);
  const file = join(folder, `${Date.now()}-${process.pid}`);
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  writeFileSync(file, event, { mode: 0o600 });
  renameSync(file, `${file}.json`);
}

function fail(event: string, cause: unknown): never {
  const { hook_event_name: name = "", session_id: session } = nameAndSession(event);
  const status = reportingEvents.get(name);
  const problem = cause instanceof Error ? cause.message : String(cause);
  const recovery =
    "To recover, the user runs `sasy-guard status` in their own terminal; `sasy-guard stop` ends a stuck daemon.";
  if (status === undefined)
    exit(2, 2, `sasy-guard could not judge this, so it is blocked: ${problem}\n${recovery}`);
  try {
    if (typeof session === "string") spool(session, event);
  } catch {
    // A state folder that cannot be written blocks every call anyway.
  }
  exit(status, 2, `sasy-guard could not record this event: ${problem}\n${recovery}`);
}

async function send(event: string, daemonFile: string, caller: Caller): Promise<Reply> {
  const home = guardHome(caller.environment);
  const request = { command: "hook", event, ...caller } as const;
  const reply = await ask(home, request);
  if (reply) return reply;
  if (nameAndSession(event).hook_event_name === "SessionEnd") return {};
  return askOrStart(home, daemonFile, request);
}

export function runHook(daemonFile: string, managed: string | undefined): void {
  let event = "";
  process.on("uncaughtException", (error) => fail(event, error));
  setTimeout(() => fail(event, "the check took too long"), deadlines.hookMilliseconds);
  const chunks: Buffer[] = [];
  // As a stream: a blocked file read would keep the process from ending at its deadline.
  process.stdin.on("data", (chunk: Buffer) => chunks.push(chunk));
  process.stdin.on("end", () => {
    event = Buffer.concat(chunks).toString();
    send(event, daemonFile, { environment: process.env, managed }).then(
      ({ output = "", refusal, failure }) => {
        if (failure !== undefined) fail(event, failure);
        if (refusal !== undefined) exit(2, 2, refusal);
        exit(0, 1, output);
      },
      (cause) => fail(event, cause),
    );
  });
}
