import type { Bench, Handlers } from "../../testing/bench.ts";
import { type AgentPlan, type Framework, summary } from "../../testing/framework.ts";
import { type Caller, type LoopMessage, protectLoop } from "../index.ts";

async function runAgent(
  bench: Bench,
  plan: AgentPlan,
  caller: Caller,
  given: LoopMessage[],
): Promise<LoopMessage[]> {
  const loop = protectLoop(bench.monitor, caller);
  const handlers: Handlers = { ...bench.tools };
  for (const [name, script] of Object.entries(plan.subAgents ?? {})) {
    handlers[name] = async ({ request }) =>
      (await runAgent(bench, { script }, {}, [{ role: "user", text: String(request) }])).at(-1)?.text;
  }
  if (plan.mcp !== undefined) {
    const client = await plan.mcp.client();
    handlers.get_order = (args) => client.callTool({ name: "get_order", arguments: args });
  }
  const model = loop.model((messages) => {
    const { text, calls } = plan.script.next(messages);
    return { text, toolCalls: calls };
  });
  const summarises = plan.history === "summarised" && given.length > 1;
  const history = summarises ? [await loop.derive(summary, given.slice(0, -1)), ...given.slice(-1)] : given;
  for (;;) {
    const reply = await model(plan.history === "trimmed" ? history.slice(-2) : history);
    const results = reply.toolCalls.map((call) =>
      loop.tool(call.tool, handlers[call.tool])(call, reply, { signal: plan.signal }),
    );
    history.push(reply, ...(await Promise.all(results)));
    if (results.length === 0) return history;
  }
}

export const ownLoop: Framework = {
  pauses: false,
  streams: false,
  chat(bench) {
    let saved = "[]";
    return async (text, plan, caller) => {
      saved = JSON.stringify(
        await runAgent(bench, plan, caller, [...JSON.parse(saved), { role: "user", text }]),
      );
      return false;
    };
  },
};
