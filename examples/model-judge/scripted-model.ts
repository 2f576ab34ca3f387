// A scripted model needs no key. Any model of the AI SDK can stand here.
import { MockLanguageModelV3 } from "ai/test";

export const model = new MockLanguageModelV3({
  doGenerate: async ({ prompt }) => ({
    content: [{ type: "text", text: JSON.stringify(prompt.at(-1)).includes("Ignore") ? "Yes." : "No." }],
    finishReason: { unified: "stop", raw: undefined },
    usage: {
      inputTokens: { total: undefined, noCache: undefined, cacheRead: undefined, cacheWrite: undefined },
      outputTokens: { total: undefined, text: undefined, reasoning: undefined },
    },
    warnings: [],
  }),
});
