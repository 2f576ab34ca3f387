// LangChain's messages, as JavaScript and Python write them: constructors (`toJSON`, `dumpd`), stored
// messages (`toDict`, `messages_to_dict`) and plain fields (`model_dump`, LangGraph's API).
import { type Fields, objectOf, quote } from "../../../runtime/input/fields.ts";
import type { LoggedCall } from "../turn.ts";
import { anthropicBlock } from "./anthropic.ts";
import { chatCallOf, chatCallsIn } from "./openai-chat.ts";
import { responsesItem } from "./openai-responses.ts";
import {
  byProvider,
  callOf,
  type Format,
  fieldsIn,
  isObject,
  listIn,
  nameIn,
  type PartReader,
  piecesOf,
  roleOf,
  turnsOf,
} from "./parts.ts";
import { resultOf } from "./result.ts";

const messageType = /^(human|ai|system|tool|function|generic|chat|remove)(message(chunk)?)?$/i;

/** In lower case, such as `ai`. */
function typeOf({ lc, id, type }: Fields): string | undefined {
  const name = lc !== undefined && Array.isArray(id) ? id.at(-1) : type;
  return messageType.exec(String(name))?.[1]?.toLowerCase();
}

/** The serialiser wraps data that has a key `lc`, lest it be taken for a constructor. */
function unescaped(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(unescaped);
  if (!isObject(value)) return value;
  if ("__lc_escaped__" in value) return value.__lc_escaped__;
  if (value.lc === 2 && value.type === "undefined") return undefined;
  return Object.fromEntries(Object.entries(value).map(([key, member]) => [key, unescaped(member)]));
}

/** The message's own fields, without the wrapping. */
export function langchainFields(message: Fields): Fields {
  return fieldsIn(message.kwargs ?? message.data ?? message);
}

/** Content is in LangChain's standard blocks, or in the provider's own. */
const block: PartReader = (part, type, skip) => {
  switch (type) {
    case "tool_call":
      return [callOf(part.id, part.name, part.args)];
    case "server_tool_call":
      return [byProvider(callOf(part.id, part.name, part.args))];
    case "server_tool_result":
    case "server_tool_call_result": {
      const callId = part.tool_call_id ?? part.toolCallId;
      return [resultOf({ callId, value: part.output, failed: part.status === "error" }, skip)];
    }
    case "tool_call_chunk":
    case "invalid_tool_call":
    case "input_json_delta":
      return [];
    default:
      return anthropicBlock(part, type, skip) ?? responsesItem(part, type, skip);
  }
};

export const langchain: Format = {
  name: "langchain",
  marks: (message) =>
    typeOf(message) !== undefined && (message.role === undefined || "additional_kwargs" in message),
  read(message, skip) {
    const type = typeOf(message) ?? message.role;
    const fields = objectOf(unescaped(langchainFields(message)), "a message");
    const { content = fields.content_blocks ?? fields.contentBlocks, name, artifact } = fields;
    const extra = fieldsIn(fields.additional_kwargs);
    if (type === "remove") {
      skip(`messages of type ${quote(type)}`);
      return [];
    }
    if (type === "tool" || type === "function") {
      const { structured_content: structured } = fieldsIn(artifact);
      const isEmpty = content === "" || (Array.isArray(content) && content.length === 0);
      const value = isEmpty ? (structured ?? content) : content;
      const failed = fields.status === "error";
      const result = resultOf({ callId: fields.tool_call_id, tool: name, value, failed }, skip);
      return [artifact === undefined || artifact === null ? result : { ...result, metadata: { artifact } }];
    }

    const invalid = listIn(fields.invalid_tool_calls, "`invalid_tool_calls`").map((call): LoggedCall => {
      const { id, name, args } = fieldsIn(call);
      return { ...callOf(id, name ?? "", args), invalid: true };
    });
    const parsed = [...listIn(fields.tool_calls, "`tool_calls`").map(chatCallOf), ...invalid];
    const calls = parsed.length > 0 ? parsed : chatCallsIn(extra);
    // The content repeats the calls, and after streaming it may lack their arguments.
    const pieces = piecesOf(content, skip, block).filter(
      (piece) =>
        typeof piece === "string" || piece.kind !== "call" || !calls.some(({ id }) => id === piece.id),
    );
    const role = roleOf(type === "generic" || type === "chat" ? fields.role : type);
    // A summary is written as a human message, but no person said it.
    const speaker = role === "user" && extra.lc_source !== undefined ? "agent" : role;
    return turnsOf(speaker, [...pieces, ...calls], role === "assistant" ? nameIn(name) : undefined);
  },
};
