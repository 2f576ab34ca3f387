// Anthropic's Messages API.
import type { Fields } from "../../../runtime/input/fields.ts";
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

function isAttachedText(type: string, { source }: Fields): boolean {
  return (
    type === "search_result" ||
    (type === "document" && ["text", "content"].includes(String(fieldsIn(source).type)))
  );
}

export const anthropicBlock: PartReader = (block, type, skip) => {
  if (type.endsWith("tool_use")) {
    const call = callOf(block.id, block.name, block.input);
    return [type === "tool_use" ? call : byProvider(call)];
  }
  if (type.endsWith("tool_result")) {
    const failed = block.is_error === true || String(fieldsIn(block.content).type).endsWith("_error");
    return [resultOf({ callId: block.tool_use_id, value: block.content, failed }, skip)];
  }
  // An attached text is a stranger's, though it stands in the user's message.
  if (isAttachedText(type, block)) return [resultOf({ callId: undefined, tool: type, value: [block] }, skip)];
  return type === "compaction" && typeof block.content === "string" ? [block.content] : undefined;
};

export const anthropic: Format = {
  name: "anthropic",
  marks: ({ role, content }) =>
    role !== undefined &&
    hasPart(
      content,
      (type, block) => /tool_(use|result)$/.test(type) || (role === "user" && isAttachedText(type, block)),
    ),
  read: ({ role, content }, skip) => turnsOf(roleOf(role), piecesOf(content, skip, anthropicBlock)),
};
