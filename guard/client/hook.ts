// `sasy-guard hook`. A host runs the tool after any exit status but 2, so every failure here ends in 2.
import { mkdirSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { type Caller, deadlines, guardHome, type Reply, spoolFolder, type Triage } from "../core/protocol.ts";
import { triages } from "../hosts/triage.ts";
import { ask } from "./connection.ts";
import { askOrStart } from "./start.ts";

function exit(status: number, stream: 1 | 2, text: string): never {
  try {
    if (text) writeFileSync(stream, `${text}\n`);
  } catch {
    process.exit(2);
  }
  process.exit(status);
}

function triaged(event: string, host: string | undefined): Partial<ReturnType<Triage>> {
  try {
    const [first] = triages.values();
    return (host === undefined ? first : triages.get(host))?.(JSON.parse(event)) ?? {};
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

function fail(event: string, host: string | undefined, cause: unknown): never {
  const { session, status } = triaged(event, host);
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

async function send(
  event: string,
  host: string | undefined,
  daemonFile: string,
  caller: Caller,
): Promise<Reply> {
  const home = guardHome(caller.environment);
  const request = { command: "hook", event, host, ...caller } as const;
  const reply = await ask(home, request);
  if (reply) return reply;
  if (triaged(event, host).isEnd) return {};
  return askOrStart(home, daemonFile, request);
}

export function runHook(daemonFile: string, host: string | undefined, managed: string | undefined): void {
  let event = "";
  process.on("uncaughtException", (error) => fail(event, host, error));
  setTimeout(() => fail(event, host, "the check took too long"), deadlines.hookMilliseconds);
  const chunks: Buffer[] = [];
  // As a stream: a blocked file read would keep the process from ending at its deadline.
  process.stdin.on("data", (chunk: Buffer) => chunks.push(chunk));
  process.stdin.on("end", () => {
    event = Buffer.concat(chunks).toString();
    send(event, host, daemonFile, { environment: process.env, managed }).then(
      ({ output = "", refusal, failure }) => {
        if (failure !== undefined) fail(event, host, failure);
        if (refusal !== undefined) exit(2, 2, refusal);
        exit(0, 1, output);
      },
      (cause) => fail(event, host, cause),
    );
  });
}
