// Where a span or an event keeps its messages. The conventions have moved them several times.
import { type Fields, objectOf, quote } from "../../../runtime/input/fields.ts";
import { fieldsIn, isObject, listIn, parsed } from "../formats/parts.ts";
import { indexed } from "./otlp.ts";

/** The messages that a model was given and those that it gave, in any format. */
export interface Content {
  readonly input: readonly unknown[];
  readonly output: readonly unknown[];
}

/** An attribute holds JSON as text, or as a structure. */
function listAt(attributes: Fields, key: string): readonly unknown[] {
  const value = parsed(attributes[key]);
  if (typeof value !== "string") return isObject(value) ? [value] : listIn(value, quote(key));
  throw new TypeError(
    `${quote(key)} is not valid JSON; did a limit on the length of attributes cut it short?`,
  );
}

function current(attributes: Fields): Content {
  const instructions = parsed(attributes["gen_ai.system_instructions"]);
  const input = listAt(attributes, "gen_ai.input.messages");
  const output = listAt(attributes, "gen_ai.output.messages");
  // Each output with a `finish_reason` is a choice of its own, but some libraries write one reply as several.
  const isChoices = Number(attributes["gen_ai.request.choice.count"]) > 1;
  return {
    input: instructions ? [{ role: "system", parts: instructions }, ...input] : input,
    output: isChoices ? output.slice(0, 1) : output,
  };
}

/** `gen_ai.prompt.0.role` and the like, which OpenLLMetry writes. */
function flattened(attributes: Fields): Content {
  const messages = (prefix: string, role: string): Fields[] =>
    indexed(attributes, prefix).map((message) => {
      const { content, "function_call.name": name, "function_call.arguments": args } = message;
      const parts = parsed(content);
      const isParts =
        Array.isArray(parts) &&
        parts.length > 0 &&
        parts.every((part) => partTypes.test(fieldsIn(part).type as string));
      const calls = indexed(message, "tool_calls").map((call) => ({
        id: call.id,
        name: call.name ?? call["function.name"],
        arguments: call.arguments ?? call["function.arguments"],
      }));
      return {
        role: message.role ?? role,
        content: isParts ? parts : content,
        tool_call_id: message.tool_call_id,
        tool_calls: name === undefined ? calls : [{ name, arguments: args }],
      };
    });
  return { input: messages("gen_ai.prompt", "user"), output: messages("gen_ai.completion", "assistant") };
}

const partTypes = /^(text|image(_url)?|(input|output)_(text|image)|tool_(use|result)|thinking)$/;

/** `gen_ai.prompt` and `gen_ai.completion`, up to version 1.27: OpenAI's messages, or bare text. */
function whole(attributes: Fields): Content {
  const messages = (key: string, role: string): readonly unknown[] => {
    const text = attributes[key];
    if (typeof text === "string" && !/^\s*(\[\s*)?\{\s*["'](role|content|messages?|index)["']/.test(text)) {
      const value = parsed(text);
      if (!Array.isArray(value) || !value.every(isObject)) return [{ role, content: text }];
    }
    return listAt(attributes, key).flatMap((message) => fieldsIn(message).messages ?? message);
  };
  return { input: messages("gen_ai.prompt", "user"), output: messages("gen_ai.completion", "assistant") };
}

/** The AI SDK's own telemetry. */
function aiSdk(attributes: Fields): Content {
  const input = listAt(attributes, "ai.prompt.messages");
  if (input.length === 0) return { input, output: [] };
  const text = { type: "text", text: attributes["ai.response.text"] ?? "" };
  const calls = listAt(attributes, "ai.response.toolCalls").map((call) => ({
    ...fieldsIn(call),
    type: "tool-call",
  }));
  return { input, output: [{ role: "assistant", content: [text, ...calls] }] };
}

/** A library may write several forms at once. */
export function contentIn(attributes: Fields): Content {
  let content: Content = { input: [], output: [] };
  for (const form of [current, flattened, whole, aiSdk]) {
    if (content.input.length > 0 && content.output.length > 0) break;
    const { input, output } = form(attributes);
    content = {
      input: content.input.length > 0 ? content.input : input,
      output: content.output.length > 0 ? content.output : output,
    };
  }
  return content;
}

/** Versions 1.28 to 1.36 have an event for each message. A span's event has no body, so it uses its attributes. */
export function contentOfEvent(name: string, attributes: Fields, body: unknown): Content | undefined {
  const [, role] = /^gen_ai\.(system|user|assistant|tool)\.message$/.exec(name) ?? [];
  if (role === undefined && name !== "gen_ai.choice") return undefined;
  const fields = objectOf(
    parsed(body ?? attributes["gen_ai.event.content"] ?? attributes),
    "an event's body",
  );
  const written = parsed(fields.message);
  const message = role ? fields : isObject(written) ? written : { content: written ?? fields.content };
  const { content, id, tool_call_id = id, tool_calls = fields.tool_calls } = message;
  // The body's own `role` may be any word, such as `customer`.
  const read = {
    role: role ?? "assistant",
    content: isObject(content) && role !== "tool" ? JSON.stringify(content) : content,
    tool_calls: parsed(tool_calls),
    tool_call_id: role === "tool" ? tool_call_id : undefined,
  };
  if (role) return { input: content === undefined && role === "user" ? [] : [read], output: [] };
  return { input: [], output: Number(fields.index ?? 0) === 0 ? [read] : [] };
}
