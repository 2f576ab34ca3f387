// Hears each run and each tool start, through the SDK's in-process listeners. Nothing is sent anywhere.
import { RunningCall } from "../core/running-call.ts";
import { origins } from "../core/unattributed.ts";
import type { Message } from "./messages.ts";
import type { Run } from "./run.ts";
import { registerListeners } from "./sdk.ts";

type Instructions = string | Message | readonly Message[];

/** Version 7 names `system` `instructions`, and has a `callId`. */
export interface RunStart {
  readonly callId?: string | undefined;
  readonly system?: Instructions | undefined;
  readonly instructions?: Instructions | undefined;
  readonly prompt?: string | readonly Message[] | undefined;
  readonly messages?: readonly Message[] | undefined;
  readonly tools?: Readonly<Record<string, object>> | undefined;
}

interface ToolStart {
  readonly toolCall: { readonly input: unknown };
  readonly abortSignal?: AbortSignal | undefined;
}

type BeforeExecute = (signal: AbortSignal | undefined) => Promise<void>;

/** By tool, and by the tool set too, which may be empty. */
const runs = new WeakMap<object, Run>();
/** By the call's parsed input, which is the one object that every hook is given. */
const upcoming = new WeakMap<object, BeforeExecute>();
let listening = false;

export function announce(run: Run, start: RunStart): void {
  const { callId, system, instructions = system ?? [], prompt, messages } = start;
  const first =
    typeof instructions === "string"
      ? [{ role: "system", content: instructions } as const]
      : [instructions].flat();
  const given =
    typeof prompt === "string" ? [{ role: "user", content: prompt } as const] : (prompt ?? messages);
  run.announce([...first, ...(given ?? [])], callId);
}

function onStart(start: RunStart): void {
  const { tools = {} } = start;
  const run = [tools, ...Object.values(tools)]
    .map((key) => runs.get(key))
    .find((found) => found !== undefined);
  if (run !== undefined) announce(run, start);
  const call = RunningCall.current();
  if (run === undefined && call?.running && Object.keys(tools).length > 0)
    call.readUnattributed(origins.subAgent);
}

async function onToolStart({ toolCall, abortSignal }: ToolStart): Promise<void> {
  const input = toolCall.input as object;
  const work = upcoming.get(input);
  upcoming.delete(input);
  await work?.(abortSignal);
}

export function listenForStart(run: Run, tools: Readonly<Record<string, object>>): void {
  if (!listening)
    registerListeners({ onStart, onToolCallStart: onToolStart, onToolExecutionStart: onToolStart });
  listening = true;
  for (const key of [tools, ...Object.values(tools)]) runs.set(key, run);
}

/** The SDK awaits `work` just before it executes the call, unless the application has turned its listeners off. */
export function beforeExecute(input: unknown, work: BeforeExecute): void {
  if (typeof input !== "object" || input === null) return;
  // Two runs of one history share the object, and neither could tell whose turn had come.
  upcoming.set(input, upcoming.has(input) ? async () => {} : work);
}
