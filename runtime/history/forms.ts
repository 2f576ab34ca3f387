// From what a session holds back to the public forms. Nothing here shares an object with the session.
import type { Action } from "../action.ts";
import type { ToolFact } from "../evaluator/world.ts";
import type { Content } from "../graph/content.ts";
import type { Node } from "../graph/node.ts";
import type { ActionText } from "../input/action.ts";
import type { MessageContent, RecordedMessage, ToolCall } from "../message.ts";

/** How JSON text is shown. */
type Show = (text: string) => unknown;

export function asText(text: string): string {
  return text;
}

/** An object reads better in a log than its text, and is used where it gives the very same text back. */
export function asValue(text: string): unknown {
  // The bound on length is one on nesting too, which could overflow the stack when the log is written.
  if (!text.startsWith("{") || text.length > 4096) return text;
  try {
    const value: unknown = JSON.parse(text);
    return JSON.stringify(value) === text ? value : text;
  } catch {
    return text;
  }
}

export function idsOf(nodes: readonly Node[]): string[] {
  return nodes.map((node) => node.id);
}

function contentOf(content: Content, show: Show): MessageContent {
  const callOf = ({ tool, args }: ToolFact): ToolCall => ({ tool, args: show(args) });
  return {
    role: content.role,
    ...(content.agent !== "" && { agent: content.agent }),
    ...(content.entity !== "" && { entity: content.entity }),
    ...(content.contents !== "" && { text: content.contents }),
    ...(content.toolCalls.length > 0 && { toolCalls: content.toolCalls.map(callOf) }),
    ...(content.result && { resultOf: callOf(content.result) }),
    ...(content.failure && { failureOf: callOf(content.failure) }),
    ...(content.started && { startOf: callOf(content.started) }),
    ...(content.metadata !== undefined && { metadata: show(content.metadata) }),
  };
}

export function recordedMessage(node: Node, show: Show): RecordedMessage {
  const { id, key, base, rest } = node;
  const inherits = base !== undefined && base.inputCount > 0;
  const inputs = base === undefined || inherits ? rest : [base, ...rest];
  return {
    id,
    ...contentOf(node, show),
    ...(key !== undefined && { key }),
    ...(inherits && { inherit: base.id }),
    ...(inputs.length > 0 && { inputs: idsOf(inputs) }),
  };
}

export function actionOf(call: ActionText, show: Show): Action {
  if (call.kind === "tool") return { tool: call.tool, args: show(call.args) };
  if (call.kind === "send") return { send: contentOf(call.message, show) };
  return {
    url: call.url,
    ...(call.body !== "" && { body: show(call.body) }),
    ...(call.headers !== "" && { headers: show(call.headers) }),
  };
}
