// OpenAI's Chat Completions, and the many servers that follow it. Some of their clients write `toolCalls`.
import { type Fields, objectOf } from "../../../runtime/input/fields.ts";
import type { LoggedCall } from "../turn.ts";
import { callOf, type Format, isObject, listIn, nameIn, piecesOf, roleOf, turnsOf } from "./parts.ts";
import { resultOf } from "./result.ts";

export function chatCallOf(written: unknown): LoggedCall {
  const call = objectOf(written, "each of `tool_calls`");
  // A custom tool takes free text, and a policy reads an object.
  if (isObject(call.custom)) return callOf(call.id, call.custom.name, { input: call.custom.input });
  // Some logs flatten `function`, and LangChain's shorthand has `args`.
  const { name, arguments: args = call.args } = objectOf(call.function ?? call, "`function`");
  return callOf(call.id, name, args);
}

export function chatCallsIn({ toolCalls, tool_calls = toolCalls, function_call }: Fields): LoggedCall[] {
  const legacy = function_call ? [{ function: function_call }] : [];
  return [...listIn(tool_calls, "`tool_calls`"), ...legacy].map(chatCallOf);
}

export const openaiChat: Format = {
  name: "openai-chat",
  marks: ({ role, tool_calls, function_call, tool_call_id }) =>
    role === "function" ||
    (role !== undefined &&
      Boolean(tool_call_id || function_call || listIn(tool_calls, "`tool_calls`").length)),
  read(message, skip) {
    const { role, content, name, toolCallId, tool_call_id = toolCallId, is_error, status, error } = message;
    if (role === "tool" || role === "function") {
      // The API has no mark for a failure, so logs borrow one.
      const failed = is_error === true || status === "error" || Boolean(error);
      return [
        resultOf(
          {
            callId: tool_call_id,
            tool: name,
            value: (content === "" ? undefined : content) ?? (error || ""),
            failed,
          },
          skip,
        ),
      ];
    }
    const speaker = roleOf(role);
    const calls = chatCallsIn(message);
    // A proxy may leave the provider's own spelling of a call beside this one.
    const said = piecesOf(content ?? message.refusal, skip, (part) =>
      calls.some(({ id }) => id !== undefined && id === (part.toolCallId ?? part.id)) ? [] : undefined,
    );
    const pieces = [...said, ...calls];
    return turnsOf(speaker, pieces, speaker === "assistant" ? nameIn(name) : undefined);
  },
};
