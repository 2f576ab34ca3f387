// Between the protocol's events and a session's messages.
import { createHash } from "node:crypto";
import type { MessageContent, RecordedMessage, Role, ToolCall } from "../../runtime/index.ts";
import type { Event, WireCall } from "../protocol/messages.ts";
import { schema } from "../protocol/schema.ts";
import { Refusal } from "../refusal.ts";

const eventType = schema.lookupType("observability.Event");
const roles: readonly Role[] = ["system", "user", "assistant", "agent"];
const agentRole = roles.indexOf("agent");

/** Must agree with the SDK's bit for bit: it is what stops an edited message from keeping its ancestry. */
export function contentHash(event: Event): Buffer {
  const content = eventType.encode({ ...event, id: null, principal: null }).finish();
  return createHash("sha256").update("sasy:event-content:v1\0").update(content).digest();
}

/** A message cannot tell an unset field from an empty one, so its key keeps the hash beside the client's name. */
export function versionKey(origin: string, hash: Uint8Array): string {
  return `${origin}#${Buffer.from(hash).toString("base64url")}`;
}

/** Absent unless the key is that of a version. */
export function originIn(key: string | undefined): string | undefined {
  return key !== undefined && /^#[\w-]{43}$/.test(key.slice(-44)) ? key.slice(0, -44) : undefined;
}

export function contentOf(event: Event): MessageContent {
  // An event with no role must not pass for the system's or the user's.
  const role = roles[event.role ?? agentRole];
  if (role === undefined) throw new Refusal("INVALID_ARGUMENT", `${event.role} is not a role`);
  const callOf = (call: WireCall): ToolCall => ({ tool: call.name ?? "", args: call.arguments ?? "" });
  return {
    role: role === "agent" && event.derivedFrom ? "tool" : role,
    text: event.text ?? undefined,
    agent: event.agent ?? undefined,
    entity: event.entity ?? undefined,
    metadata: event.metadata ?? undefined,
    toolCalls: event.tools.map(callOf),
    resultOf: event.derivedFrom ? callOf(event.derivedFrom) : undefined,
  };
}

export function eventOf(message: RecordedMessage): Event {
  const { id, key, role, text = "", agent, entity, metadata, toolCalls = [], resultOf } = message;
  const callOf = ({ tool, args }: ToolCall): WireCall => ({ name: tool, arguments: args as string });
  return {
    id: key === undefined || originIn(key) !== undefined ? id : key,
    role: role === "tool" ? agentRole : roles.indexOf(role),
    text,
    agent,
    entity,
    metadata: metadata as string | undefined,
    tools: toolCalls.map(callOf),
    derivedFrom: resultOf && callOf(resultOf),
  };
}
