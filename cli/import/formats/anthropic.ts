// Anthropic's Messages API.
import {
  byProvider,
  callOf,
  type Format,
  fieldsIn,
  hasPart,
  type PartReader,
  piecesOf,
  roleOf,
  turnsOf,
} from "./parts.ts";
import { resultOf } from "./result.ts";

export const anthropicBlock: PartReader = (block, type, skip) => {
  if (type.endsWith("tool_use")) {
    const call = callOf(block.id, block.name, block.input);
    return [type === "tool_use" ? call : byProvider(call)];
  }
  if (type.endsWith("tool_result")) {
    const failed = block.is_error === true || String(fieldsIn(block.content).type).endsWith("_error");
    return [resultOf({ callId: block.tool_use_id, value: block.content, failed }, skip)];
  }
  return type === "compaction" && typeof block.content === "string" ? [block.content] : undefined;
};

export const anthropic: Format = {
  name: "anthropic",
  marks: ({ role, content }) =>
    role !== undefined && hasPart(content, (type) => /tool_(use|result)$/.test(type)),
  read: ({ role, content }, skip) => turnsOf(roleOf(role), piecesOf(content, skip, anthropicBlock)),
};
