import { createAgent, FakeToolCallingModel, tool } from "langchain";
import { createMonitor, sasyMiddleware } from "sasy/langchain";
import policy from "./policy.dl.js";
import { expectDenied, publish, schema } from "./shared.js";

const agent = createAgent({
  model: new FakeToolCallingModel({ toolCalls: [[{ id: "1", name: "publish", args: {} }], []] }),
  tools: [tool(publish, { name: "publish", schema })],
  middleware: [sasyMiddleware(createMonitor(policy))],
});
expectDenied((await agent.invoke({ messages: "Go" })).messages);
