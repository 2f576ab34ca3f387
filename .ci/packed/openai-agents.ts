import { Agent, type Model, Runner, setTracingDisabled, tool, Usage } from "@openai/agents";
import { createMonitor, protectRunner } from "sasy/openai-agents";
import policy from "./policy.dl.js";
import { expectDenied, publish, schema } from "./shared.js";

setTracingDisabled(true);
const model: Model = {
  getResponse: async () => ({
    usage: new Usage(),
    output: [{ type: "function_call", callId: "1", name: "publish", arguments: "{}" }],
  }),
  getStreamedResponse() {
    throw new Error("this model does not stream");
  },
};
const tools = [tool({ name: "publish", description: "", parameters: schema, execute: publish })];
const agent = new Agent({ name: "clerk", model, tools, toolUseBehavior: "stop_on_first_tool" });
expectDenied((await protectRunner(createMonitor(policy), new Runner()).run(agent, "Go")).history);
