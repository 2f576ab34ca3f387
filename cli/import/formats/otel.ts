// The messages in OpenTelemetry's `gen_ai.input.messages` and `gen_ai.output.messages`.
import { stringOf } from "../../../runtime/input/fields.ts";
import {
  byProvider,
  callOf,
  type Format,
  fieldsIn,
  hasPart,
  nameIn,
  type PartReader,
  piecesOf,
  roleOf,
  turnsOf,
} from "./parts.ts";
import { resultOf } from "./result.ts";

const part: PartReader = (fields, type, skip) => {
  const { id, name } = fields;
  switch (type) {
    case "text":
      return [stringOf(fields.content ?? fields.text, "the `content` of a part")];
    case "tool_call":
      return [callOf(id, name, fields.arguments)];
    case "tool_call_response":
      // The schema says `response`, and the examples beside it long said `result`.
      return [resultOf({ callId: id, tool: name, value: fields.response ?? fields.result }, skip)];
    case "server_tool_call": {
      const { type: _, ...args } = fieldsIn(fields.server_tool_call);
      return [byProvider(callOf(id, name, args))];
    }
    case "server_tool_call_response":
      return [resultOf({ callId: id, value: fields.server_tool_call_response }, skip)];
    default:
      return undefined;
  }
};

export const otel: Format = {
  name: "otel",
  marks: ({ parts }) =>
    hasPart(parts, (type, fields) => "content" in fields || /^(server_)?tool_call(_response)?$/.test(type)),
  read({ role, parts, content, name }, skip) {
    const speaker = roleOf(role);
    const agent = speaker === "assistant" ? nameIn(name) : undefined;
    return turnsOf(speaker, piecesOf(parts ?? content, skip, part), agent);
  },
};
