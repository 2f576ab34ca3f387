// Version 0.1 wrote these conversations. Each has an MCP result, which it recorded with its envelope.
import { cp, readFile } from "node:fs/promises";
import { join } from "node:path";
import { InMemorySessionService, Runner } from "@google/adk";
import { mapStoredMessagesToChatMessages } from "@langchain/core/messages";
import { generateText } from "ai";
import { createAgent } from "langchain";
import { expect, test } from "vitest";
import { sasyPlugin } from "./adk/index.ts";
import { agentOf } from "./adk/testing/framework.ts";
import { protect } from "./ai/index.ts";
import * as ai from "./ai/testing/framework.ts";
import { fileStore } from "./file/index.ts";
import { sasyMiddleware } from "./langchain/index.ts";
import * as langchain from "./langchain/testing/framework.ts";
import { Bench, publishOutside, Script, tainted, temporaryFolder } from "./testing/bench.ts";

const continuations = {
  ai(bench, script, messages) {
    const options = { conversation: "ai", model: ai.scriptedModel(script), tools: ai.toolsOf(bench.tools) };
    return generateText({ ...protect(bench.monitor, options), messages });
  },
  langchain(bench, script, stored) {
    return createAgent({
      model: new langchain.ScriptedModel(script),
      tools: langchain.toolsOf(bench.tools),
      middleware: [sasyMiddleware(bench.monitor)],
    }).invoke(
      { messages: mapStoredMessagesToChatMessages(stored) },
      { configurable: { thread_id: "langchain" } },
    );
  },
  async adk(bench, script, events) {
    const key = { appName: "office", userId: "local", sessionId: "s1" };
    const sessionService = new InMemorySessionService();
    const session = await sessionService.createSession(key);
    for (const event of events) await sessionService.appendEvent({ session, event });
    const plugins = [sasyPlugin(bench.monitor, { caller: () => ({ conversation: "adk" }) })];
    const runner = new Runner({
      ...key,
      agent: agentOf(bench, "clerk", { script }),
      sessionService,
      plugins,
    });
    for await (const _ of runner.runAsync({ ...key, newMessage: { role: "user", parts: [{ text: "On" }] } }));
  },
};

test.each(Object.keys(continuations))("%s knows the result, and keeps its ancestry", async (conversation) => {
  const folder = await temporaryFolder();
  await cp(new URL("testing/version-1", import.meta.url), folder, { recursive: true });
  const histories = JSON.parse(await readFile(join(folder, "histories.json"), "utf8"));
  const bench = new Bench({ store: fileStore(folder) });
  const { length } = await bench.messages({ conversation });
  await continuations[conversation](bench, new Script(publishOutside), histories[conversation]);
  expect(bench.denials).toEqual([tainted]);
  expect(bench.warnings).toEqual([]);
  const added = (await bench.messages({ conversation })).slice(length);
  expect(added.filter(({ role }) => role === "tool")).toMatchObject([
    { text: expect.stringContaining(tainted) },
  ]);
  await bench.monitor.close();
});
