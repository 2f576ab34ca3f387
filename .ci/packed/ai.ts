import { generateText, tool } from "ai";
import { MockLanguageModelV3 } from "ai/test";
import { createMonitor, protect } from "sasy/ai";
import policy from "./policy.dl.js";
import { expectDenied, publish, schema } from "./shared.js";

const model = new MockLanguageModelV3({
  doGenerate: {
    content: [{ type: "tool-call", toolCallId: "1", toolName: "publish", input: "{}" }],
    finishReason: { unified: "tool-calls", raw: undefined },
    usage: { inputTokens: {}, outputTokens: {} } as never,
    warnings: [],
  },
});
const tools = { publish: tool({ inputSchema: schema, execute: publish }) };
const { response } = await generateText({
  ...protect(createMonitor(policy), { model, tools }),
  prompt: "Go",
});
expectDenied(response.messages);
