// An MCP server that stands in for the person at the permission prompt. It lets every call run, and gives
// every question the answer that its first argument names.
import { createInterface } from "node:readline";

function decide({ tool_name, input }) {
  if (tool_name !== "AskUserQuestion") return { behavior: "allow", updatedInput: input };
  const answers = Object.fromEntries(input.questions.map(({ question }) => [question, process.argv[2]]));
  return { behavior: "allow", updatedInput: { ...input, answers } };
}

const methods = {
  initialize: ({ protocolVersion }) => ({
    protocolVersion,
    capabilities: { tools: {} },
    serverInfo: { name: "user", version: "1" },
  }),
  "tools/list": () => ({ tools: [{ name: "prompt", inputSchema: { type: "object" } }] }),
  "tools/call": (call) => ({ content: [{ type: "text", text: JSON.stringify(decide(call.arguments)) }] }),
};

for await (const line of createInterface({ input: process.stdin })) {
  const { id, method, params } = JSON.parse(line);
  if (id !== undefined)
    console.log(JSON.stringify({ jsonrpc: "2.0", id, result: methods[method]?.(params) ?? {} }));
}
