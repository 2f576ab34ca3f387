// The items of OpenAI's Responses API, and the Agents SDK's spelling of them.
import { type Fields, quote } from "../../../runtime/input/fields.ts";
import type { Skip, Turn } from "../turn.ts";
import {
  byProvider,
  callOf,
  type Format,
  fieldsIn,
  hasPart,
  type Piece,
  piecesOf,
  roleOf,
  turnsOf,
} from "./parts.ts";
import { resultOf } from "./result.ts";

const itemType =
  /^(?!tool_call$)(\w+_call(_output|_result)?|mcp_\w+|(tool_search|program)_output|program|reasoning|compaction\w*|item_reference|additional_tools)$/;

function argumentsOf({ type, action, actions, operation, input, code, queries, ...item }: Fields): unknown {
  if (type === "custom_tool_call") return { input };
  return item.arguments ?? action ?? operation ?? { actions, code, queries };
}

/** The calls and results in an item. */
export function responsesItem(item: Fields, type: string, skip: Skip): Piece[] | undefined {
  const { output, error, status } = item;
  const callId = item.call_id ?? item.callId;
  const failed = status === "failed" || Boolean(error);
  if (/_(output|call_result)$/.test(type)) {
    const { type: outputType } = fieldsIn(output);
    const value = outputType === "text" ? [output] : (output ?? item.tools ?? item.result);
    const isScreenshot = outputType === "computer_screenshot";
    if (isScreenshot) skip("screenshots");
    return [resultOf({ callId: callId ?? item.id, value: isScreenshot ? "" : value, failed }, skip)];
  }
  if (!type.endsWith("_call") && type !== "program") return undefined;
  const call = callOf(callId ?? item.id, item.name ?? type.replace(/_call$/, ""), argumentsOf(item));
  if (callId !== undefined || type === "function_call") return [call];
  // A tool that the provider runs has its result in the same item.
  if (item.result) skip("generated images");
  const value = error || (output ?? item.outputs ?? item.results);
  return [byProvider(call), resultOf({ callId: item.id, value, failed }, skip)];
}

export const openaiResponses: Format = {
  name: "openai-responses",
  marks: ({ type, role, content }) =>
    role === undefined
      ? itemType.test(String(type))
      : hasPart(content, (part) => /^(input_(text|image|file)|output_text)$/.test(part)),
  read(item, skip): Turn[] {
    if (item.role !== undefined) return turnsOf(roleOf(item.role), piecesOf(item.content, skip));
    const type = String(item.type);
    const pieces = responsesItem(item, type, skip);
    if (pieces === undefined) skip(`items of type ${quote(type)}`);
    return turnsOf("assistant", pieces ?? []).map((turn) =>
      turn.kind === "speech" ? { ...turn, continues: true } : turn,
    );
  },
};
