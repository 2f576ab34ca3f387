// Hears each run start, through the SDK's in-process listeners. Nothing is sent anywhere.
import { registerTelemetryIntegration, type TelemetryIntegration } from "ai";
import { RunningCall } from "../core/running-call.ts";
import { origins } from "../core/unattributed.ts";
import type { Message } from "./messages.ts";
import type { Run } from "./run.ts";

type Start = Parameters<NonNullable<TelemetryIntegration["onStart"]>>[0];

/** By tool, and by the tool set too, which may be empty. */
const runs = new WeakMap<object, Run>();
let listening = false;

function messagesOf({ system = [], prompt, messages }: Start): Message[] {
  const instructions =
    typeof system === "string" ? [{ role: "system", content: system } as const] : [system].flat();
  const given =
    typeof prompt === "string" ? [{ role: "user", content: prompt } as const] : (prompt ?? messages);
  return [...instructions, ...(given ?? [])];
}

function onStart(start: Start): void {
  const { tools = {} } = start;
  const run = [tools, ...Object.values(tools)]
    .map((key) => runs.get(key))
    .find((found) => found !== undefined);
  run?.announce(messagesOf(start));
  const call = RunningCall.current();
  if (run === undefined && call?.running && Object.keys(tools).length > 0)
    call.readUnattributed(origins.subAgent);
}

export function listenForStart(run: Run, tools: Readonly<Record<string, object>>): void {
  if (!listening) registerTelemetryIntegration({ onStart });
  listening = true;
  for (const key of [tools, ...Object.values(tools)]) runs.set(key, run);
}
