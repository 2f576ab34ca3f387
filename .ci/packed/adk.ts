import {
  BaseLlm,
  FunctionTool,
  InMemoryRunner,
  LlmAgent,
  type LlmRequest,
  type LlmResponse,
} from "@google/adk";
import { createMonitor, sasyPlugin } from "sasy/adk";
import policy from "./policy.dl.js";
import { expectDenied, publish } from "./shared.js";

class Publisher extends BaseLlm {
  async *generateContentAsync({ contents }: LlmRequest): AsyncGenerator<LlmResponse, void> {
    const part = contents.length === 1 ? { functionCall: { name: "publish", args: {} } } : { text: "Done" };
    yield { content: { role: "model", parts: [part] } };
  }

  connect(): never {
    throw new Error("this model has no live mode");
  }
}

const tools = [new FunctionTool({ name: "publish", description: "", execute: publish })];
const agent = new LlmAgent({ name: "clerk", model: new Publisher({ model: "scripted" }), tools });
const runner = new InMemoryRunner({ agent, plugins: [sasyPlugin(createMonitor(policy))] });
const events: unknown[] = [];
for await (const event of runner.runEphemeral({ userId: "ana", newMessage: { parts: [{ text: "Go" }] } }))
  events.push(event);
expectDenied(events);
