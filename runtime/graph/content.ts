import type { AgentRole } from "../evaluator/value.ts";
import type { ToolFact } from "../evaluator/world.ts";
import type { Role } from "../message.ts";

/** A message apart from its inputs, with every JSON value as text. */
export interface Content {
  readonly role: Role;
  readonly contents: string;
  readonly agent: string;
  readonly entity: string;
  readonly toolCalls: readonly ToolFact[];
  readonly result: ToolFact | undefined;
  readonly started: ToolFact | undefined;
  readonly failure: ToolFact | undefined;
  readonly metadata: string | undefined;
  readonly key: string | undefined;
}

/** Shared by everything that has no elements. */
export const none: readonly never[] = [];

export const blankContent: Content = {
  role: "agent",
  contents: "",
  agent: "",
  entity: "",
  toolCalls: none,
  result: undefined,
  started: undefined,
  failure: undefined,
  metadata: undefined,
  key: undefined,
};

export const agentRoles: Readonly<Record<Role, AgentRole>> = {
  user: ["UserRole"],
  assistant: ["Assistant"],
  system: ["SystemRole"],
  tool: ["AgentType"],
  agent: ["AgentType"],
};

export function toolsJsonOf(calls: readonly ToolFact[]): string {
  if (calls.length === 0) return "[]";
  return JSON.stringify(calls.map((call) => ({ name: call.tool, arguments: call.args })));
}

function sameCall(a: ToolFact | undefined, b: ToolFact | undefined): boolean {
  return a?.tool === b?.tool && a?.args === b?.args;
}

/** Whether the two have one key and say the same, whatever call each is the outcome of. */
export function sameWords(a: Content, b: Content): boolean {
  return (
    a.key === b.key &&
    a.role === b.role &&
    a.contents === b.contents &&
    a.agent === b.agent &&
    a.entity === b.entity &&
    a.metadata === b.metadata &&
    a.toolCalls.length === b.toolCalls.length &&
    a.toolCalls.every((call, place) => sameCall(call, b.toolCalls[place]))
  );
}

export function sameOutcome(a: Content, b: Content): boolean {
  return sameCall(a.result, b.result) && sameCall(a.started, b.started) && sameCall(a.failure, b.failure);
}
