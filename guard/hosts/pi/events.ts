import { z } from "zod";
import { EventError, type HostEvent, type News, parsedEvent } from "../../core/events.ts";
import { isObject, parseJson } from "../../core/json.ts";
import { callId, callOf, textOfContent } from "./calls.ts";
import { notices } from "./messages.ts";

const name = z.string().min(1);
const object = z.record(z.string(), z.unknown());
const toolUse = { reply: z.string(), toolCallId: z.string(), toolName: name, input: object };

const envelope = z.object({
  session: name,
  agent: name.optional(),
  parent: z.string().optional(),
  cwd: z.string().optional(),
  file: z.string().optional(),
  after: z.string().optional(),
  entries: z.array(object).optional(),
});

const report = z.discriminatedUnion("type", [
  z.object({ type: z.literal("tool_call"), ...toolUse }),
  z.object({ type: z.literal("tool_result"), ...toolUse, output: z.unknown(), isError: z.boolean() }),
  z.object({ type: z.literal("answer"), approval: name, approved: z.boolean() }),
  z.object({ type: z.enum(notices) }),
]);

/** An extension can replace one of pi's tools. Without this argument, the rules could not tell what it does. */
const neededArguments = new Map([
  ...["bash", "powershell"].map((tool) => [tool, "command"] as const),
  ...["read", "write", "edit"].map((tool) => [tool, "path"] as const),
]);

function newsOf(event: z.infer<typeof report>): News {
  if (event.type === "answer") return { kind: "answer", approval: event.approval, approved: event.approved };
  if (!("toolName" in event)) return { kind: event.type === "session_shutdown" ? "end" : "other" };
  const call = callOf(callId(event.reply, event.toolCallId), event.toolName, event.input);
  if (event.type === "tool_call") {
    const needed = neededArguments.get(call.tool);
    if (needed && typeof call.args[needed] !== "string")
      throw new EventError(`input.${needed}: expected a string`);
    return { kind: "call", call };
  }
  const text = textOfContent(event.output);
  return {
    kind: "results",
    results: [{ call, text, outcome: event.isError ? "failed" : "returned", firstHand: true }],
  };
}

export function parseEvent(text: string): HostEvent {
  const original = parseJson(text);
  if (!isObject(original)) throw new EventError("expected one JSON object");
  const { session, agent, parent, cwd, file } = parsedEvent(envelope, original);
  const agentType = agent && (parent === undefined ? "fork" : "pi");
  return {
    news: newsOf(parsedEvent(report, original)),
    session,
    agent,
    agentType,
    cwd,
    transcript: file,
    original,
  };
}
