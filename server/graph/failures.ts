// The protocol has no failed calls: the SDK records a tool's error as a plain message, which no taint would follow.
// The framework's own message, in the metadata, still says which call it answers.
import { z } from "zod";
import type { MessageContent, ToolCall } from "../../runtime/index.ts";
import type { CheckedCalls } from "../checks/checked-calls.ts";
import type { Draft } from "./batch.ts";

// The SDK writes `s:` before each key that is a string.
const call = z.object({ "s:name": z.string(), "s:id": z.string().nullish() });

const errorOutput = z.union([
  z
    .object({ "s:status": z.literal("error"), "s:name": z.string(), "s:tool_call_id": z.string() })
    .transform((langChain) => ({ tool: langChain["s:name"], id: langChain["s:tool_call_id"] })),
  z
    .object({ "s:function_response": call.extend({ "s:response": z.object({ "s:error": z.json() }) }) })
    .transform(({ "s:function_response": adk }) => ({ tool: adk["s:name"], id: adk["s:id"] })),
]);

const proposedCalls = z.union([
  z.object({ "s:tool_calls": z.array(call) }).transform((langChain) => langChain["s:tool_calls"]),
  z.object({ "s:function_call": call }).transform((adk) => [adk["s:function_call"]]),
]);

function read<Value>(shape: z.ZodType<Value>, { metadata }: MessageContent): Value | undefined {
  try {
    return shape.safeParse(JSON.parse(metadata as string)).data;
  } catch {
    // Other clients may put any text there.
    return undefined;
  }
}

/** Absent unless the message is the error of a call that may have run. A denial comes in the same form. */
export async function failedCallOf(
  message: Draft,
  contentAt: (input: string) => Promise<MessageContent | undefined>,
  checked: CheckedCalls,
): Promise<ToolCall | undefined> {
  const output = message.role === "agent" && message.metadata ? read(errorOutput, message) : undefined;
  if (!output) return undefined;
  const { tool, id } = output;
  const proposals: { input: string; call: ToolCall; isNamed: boolean }[] = [];
  for (const input of message.inputs) {
    const reply = await contentAt(input);
    if (!reply?.toolCalls?.length) continue;
    const ids = read(proposedCalls, reply)?.map((proposed) => proposed["s:id"]);
    for (const [index, call] of reply.toolCalls.entries())
      if (call.tool === tool) proposals.push({ input, call, isNamed: Boolean(id) && ids?.[index] === id });
  }
  const named = proposals.filter(({ isNamed }) => isNamed);
  const possible = (named.length > 0 ? named : proposals).filter(
    ({ input }) => !checked.allRefused(tool, input),
  );
  // With none, this is a denial, or one of ADK's copies, which descend from the error that they repeat.
  const [first] = possible;
  if (!first) return undefined;
  // ADK may leave parallel calls unnamed. With no arguments, a rule that reads one cannot be decided, and denies.
  return possible.every(({ call }) => call.args === first.call.args) ? first.call : { tool };
}
