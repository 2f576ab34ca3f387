// Reads session-file events into facts. It shares no code with the runtime, so each checks the other.
import type { Action } from "../../runtime/action.ts";
import type { ActionValue, AgentRole, MessageRecord, Value } from "../../runtime/evaluator/value.ts";
import type { LoggedAnswer } from "../../runtime/history/answers.ts";
import { clockSeconds, lineSeconds, secondsOf } from "../../runtime/input/time.ts";
import type { CheckEvent, SessionEvent } from "../../runtime/log/events.ts";
import type { MessageContent, MetadataFact, RecordedMessage, Role } from "../../runtime/message.ts";
import type { Identity } from "../../runtime/options.ts";
import type { SharedStart } from "../../runtime/shared-start.ts";
import { builtinFunctors } from "../../stdlib/catalogue.ts";
import type { Operation } from "../../stdlib/operation.ts";
import { call } from "./operations.ts";

export interface Message extends RecordedMessage {
  readonly at?: string | number;
  /** The session's, when the message was recorded. */
  readonly principal?: string | undefined;
}

export interface ProposedAction {
  /** Absent for a malformed action, which is denied unseen. */
  readonly value?: ActionValue;
  readonly fault?: string;
  readonly metadata: readonly MetadataFact[];
}

/** All that is known at one check. */
export interface CheckFacts {
  readonly header: Identity;
  readonly principal: string | undefined;
  readonly messages: ReadonlyMap<string, Message>;
  readonly metadata: readonly MetadataFact[];
  readonly actions: readonly ProposedAction[];
  readonly current: readonly string[];
  /** The time of the check, in seconds. Absent where there is no check. */
  readonly now?: () => number;
  /** Of other sessions. */
  readonly sharedStarts?: readonly SharedStart[];
  /** What functors that wait have answered. */
  readonly answers?: readonly LoggedAnswer[];
}

export const noCheckFacts: CheckFacts = {
  header: {},
  principal: undefined,
  messages: new Map(),
  metadata: [],
  actions: [],
  current: [],
};

const agentRoles: Readonly<Record<Role, AgentRole>> = {
  user: ["UserRole"],
  assistant: ["Assistant"],
  system: ["SystemRole"],
  tool: ["AgentType"],
  agent: ["AgentType"],
};

export function textOf(value: unknown): string {
  return typeof value === "string" ? value : (JSON.stringify(value) ?? "");
}

export function toolArgs(args: unknown): string {
  return args === undefined ? "{}" : textOf(args);
}

export function triplesOf(facts: readonly MetadataFact[]): Value[][] {
  return facts.map(([relation, a, b]) => [relation, a, b ?? ""]);
}

/** A session file may write `null` for an absent field. In `metadata` it is a JSON value like any other. */
export function withoutNulls<Content extends MessageContent>(message: Content): Content {
  const fields = Object.entries(message).filter(([name, value]) => value !== null || name === "metadata");
  return Object.fromEntries(fields) as unknown as Content;
}

export function messageRecord(message: MessageContent, principal = ""): MessageRecord {
  const { text = "", toolCalls = [], agent = "", role, entity = "" } = message;
  const calls = toolCalls.map(({ tool, args }) => ({ name: tool, arguments: toolArgs(args) }));
  return [text, JSON.stringify(calls), agent, agentRoles[role], entity, principal];
}

function isObjectText(text: string): boolean {
  try {
    const value: unknown = JSON.parse(text);
    return typeof value === "object" && value !== null && !Array.isArray(value);
  } catch {
    return false;
  }
}

function hasHost(url: string): boolean {
  const operation = builtinFunctors.get("url_host") as Operation;
  const [host] = call({ kind: "builtin", operation }, [url], {}) as Iterable<Value>;
  return host !== "";
}

function propose(action: Action, principal: string | undefined): ProposedAction {
  const metadata = action.metadata ?? [];
  if ("send" in action)
    return { value: ["SendAttempt", messageRecord(withoutNulls(action.send), principal)], metadata };
  if ("url" in action) {
    if (!hasHost(action.url)) return { fault: "the URL has no host", metadata: [] };
    return { value: ["HTTPRequest", action.url, textOf(action.body), textOf(action.headers)], metadata };
  }
  const args = toolArgs(action.args);
  if (!isObjectText(args)) return { fault: "the arguments are not a JSON object", metadata: [] };
  return { value: ["CallTool", action.tool, args], metadata };
}

/** An action's own time, or else the line's, or else the present. */
function clockOf(event: CheckEvent): () => number {
  const stated = (event.actions ?? [event.action]).find(({ at }) => at !== undefined && at !== null)?.at;
  const present = clockSeconds();
  return () => {
    if (stated !== undefined) return secondsOf(stated, "the action's `at`");
    return event.at === undefined || event.at === null ? present : lineSeconds(event.at);
  };
}

function principalIn({ principal = "local" }: Identity): string | undefined {
  return principal ?? undefined;
}

export interface Check {
  readonly event: CheckEvent;
  /** The event's place among those given. */
  readonly index: number;
  /** Valid until the next check is taken. */
  readonly checkFacts: CheckFacts;
}

/** Each check among `events`, which are taken to be valid. */
export function* checksAmong(events: Iterable<SessionEvent>): Generator<Check> {
  let header: Identity = {};
  let messages = new Map<string, Message>();
  let metadata: MetadataFact[] = [];
  let sharedStarts: SharedStart[] = [];
  let answers: LoggedAnswer[] = [];
  let index = 0;
  for (const event of events) {
    if (event.type === "session") {
      header = event;
      messages = new Map();
      sharedStarts = [];
      answers = [];
      metadata = [...(event.metadata ?? [])];
    } else if (event.type === "message") {
      messages.set(event.id, { ...withoutNulls(event), principal: principalIn(header) });
    } else if (event.type === "roles") {
      header = { ...header, roles: event.roles, entity: event.entity };
      if (event.principal !== undefined)
        header = { ...header, principal: event.principal, tenant: event.tenant };
    } else if (event.type === "metadata") {
      const replaced = event.ext?.replaces as string[] | undefined;
      if (replaced) metadata = metadata.filter(([name]) => !replaced.includes(name));
      for (const fact of event.facts) metadata.push(fact);
    } else if (event.type === "check") {
      const principal = principalIn(header);
      for (const start of (event.ext?.shared ?? []) as SharedStart[]) sharedStarts.push(start);
      for (const answer of (event.ext?.answers ?? []) as LoggedAnswer[]) answers.push(answer);
      const actions = (event.actions ?? [event.action]).map((action) => propose(action, principal));
      const current = [...new Set(event.inputs)];
      const now = clockOf(event);
      yield {
        event,
        index,
        checkFacts: { header, principal, messages, metadata, actions, current, now, sharedStarts, answers },
      };
    }
    index++;
  }
}
