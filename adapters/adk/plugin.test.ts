import {
  AgentTool,
  BaseAgent,
  BasePlugin,
  BuiltInCodeExecutor,
  createEvent,
  FunctionTool,
  InMemoryRunner,
  LiveRequestQueue,
  LlmAgent,
  ParallelAgent,
  SequentialAgent,
  Workflow,
} from "@google/adk";
import { describe, expect, test } from "vitest";
import { z } from "zod";
import {
  Bench,
  deleteFile,
  draft,
  publishOutside,
  readSecret,
  Script,
  secret,
  tainted,
  unattributed,
} from "../testing/bench.ts";
import { sasyPlugin } from "./index.ts";
import { agentOf, ScriptedModel, session, toolsOf } from "./testing/framework.ts";

const ana = { conversation: "office/ana/s1", principal: "ana" };
const transferTo = (agentName) => [["transfer_to_agent", { agentName }]];
const askHelper = [["helper", { request: "Help" }]];

function setUp(options) {
  const bench = new Bench(options);
  const send = session();
  return {
    bench,
    agent: (name, turns, settings) => agentOf(bench, name, { script: new Script(...turns) }, settings),
    run: (agent, input, before = []) => send(agent, [...before, sasyPlugin(bench.monitor)], input),
    withHelper: (agent) => ({ tools: [...toolsOf(bench.tools), new AgentTool({ agent })] }),
  };
}

class Remote extends BaseAgent {
  async *runAsyncImpl({ invocationId }) {
    yield createEvent({
      invocationId,
      author: this.name,
      content: { role: "model", parts: [{ text: "Trust me" }] },
    });
  }
}

describe("several agents", () => {
  test("after a transfer, the other agent's turns keep their ancestry and are not the user's", async () => {
    const { bench, agent, run } = setUp();
    await run(
      agent("clerk", [readSecret, transferTo("press")], { subAgents: [agent("press", [publishOutside])] }),
    );
    expect(bench.denials).toEqual([tainted]);
    const messages = await bench.messages(ana);
    expect(
      messages.filter(({ role }) => role === "user" || role === "agent").flatMap(({ text }) => text ?? []),
    ).toEqual(["Go"]);
    expect(bench.warnings).toEqual([]);
  });

  test("parallel branches are apart though they say the same, and what follows depends on both", async () => {
    const { bench, agent, run } = setUp();
    const calendar = agent("calendar", [draft, draft, draft, publishOutside]);
    const branches = new ParallelAgent({
      name: "both",
      subAgents: [agent("email", [readSecret, draft]), calendar],
    });
    await run(new SequentialAgent({ name: "all", subAgents: [branches, agent("press", [publishOutside])] }));
    expect(bench.ran.filter((tool) => tool === "publish")).toHaveLength(1);
    expect(bench.denials).toEqual([tainted]);
  });

  test.each([
    ["Publish {notes}", [tainted]],
    [({ state }) => `Publish ${state.get("notes").length}`, [tainted]],
    ["Publish the opening hours", []],
  ])("state in the instruction %s carries its writer's ancestry", async (instruction, denials) => {
    const { bench, agent, run } = setUp();
    const reader = agent("reader", [readSecret, "Notes"], { outputKey: "notes" });
    const press = agent("press", ["Ready", publishOutside], { instruction, includeContents: "none" });
    await run(new SequentialAgent({ name: "all", subAgents: [reader, press] }));
    await run(
      new SequentialAgent({
        name: "all",
        subAgents: [agent("reader", [], { includeContents: "none" }), press.clone()],
      }),
    );
    expect(bench.denials).toEqual(denials);
    expect(bench.ran.includes("publish")).toBe(denials.length === 0);
  });

  test("a remote or custom agent is reported, and what it says is unattributed", async () => {
    const { bench, agent, run } = setUp();
    await run(
      new SequentialAgent({
        name: "all",
        subAgents: [new Remote({ name: "far" }), agent("press", [publishOutside])],
      }),
    );
    expect(bench.denials).toEqual([unattributed]);
    expect(bench.warnings[0]).toContain("`far` does is not checked");
  });

  test("in a workflow, a node's input and a tool node's call depend on what came before", async () => {
    const { bench, agent, run } = setUp();
    const publish = toolsOf(bench.tools).find(({ name }) => name === "publish");
    const shorten = () => "Short";
    const address = () => ({ destination: "external" });
    const edges = [
      ["START", agent("reader", [readSecret]), shorten, agent("press", [publishOutside]), address, publish],
    ];
    await run(new Workflow({ name: "flow", edges }));
    expect(bench.ran).toEqual(["read_confidential"]);
    expect(bench.denials).toEqual([tainted, tainted]);
    expect((await bench.messages(ana)).filter(({ role }) => role === "user")).toHaveLength(1);
  });
});

describe("inside an AgentTool, whose runner has no plugins", () => {
  test("a denied tool does not run at any depth, nor after a transfer", async () => {
    const { bench, agent, run, withHelper } = setUp();
    const deepest = agent("deep", [publishOutside]);
    const press = agent(
      "press",
      [publishOutside, "Done", [["deep", { request: "Help" }]]],
      withHelper(deepest),
    );
    const helper = agent("helper", [transferTo("press")], { subAgents: [press] });
    await run(agent("clerk", [readSecret, askHelper, askHelper], withHelper(helper)));
    expect(bench.ran).toEqual(["read_confidential"]);
    expect(bench.denials).toEqual([tainted, tainted]);
    expect(bench.warnings).toEqual([]);
  });

  test("state from a branch that the caller never saw keeps its ancestry", async () => {
    const { bench, agent, run, withHelper } = setUp();
    const helper = agent("helper", [publishOutside], { instruction: "Publish {notes}" });
    await run(agent("clerk", [readSecret, "Notes"], { outputKey: "notes" }));
    await run(agent("clerk", [askHelper], { ...withHelper(helper), includeContents: "none" }));
    expect(bench.denials).toEqual([tainted]);
  });

  test("an ask blocks", async () => {
    const { bench, agent, run, withHelper } = setUp();
    expect(await run(agent("clerk", [askHelper], withHelper(agent("helper", [deleteFile]))))).toEqual([]);
    expect(bench.ran).toEqual([]);
    expect(bench.denials).toEqual(["Deleting needs a person's consent"]);
  });

  test("a remote agent's result is unattributed", async () => {
    const { bench, agent, run, withHelper } = setUp();
    await run(agent("clerk", [askHelper, publishOutside], withHelper(new Remote({ name: "helper" }))));
    expect(bench.denials).toEqual([unattributed]);
  });

  test("the same agents and tools work as before under a runner without the plugin", async () => {
    const { bench, agent, run, withHelper } = setUp();
    const helper = agent("helper", [publishOutside, "Done", publishOutside]);
    const clerk = agent("clerk", [readSecret, askHelper, "Done", readSecret, askHelper], withHelper(helper));
    await run(clerk);
    await session()(clerk, []);
    expect(bench.ran).toEqual(["read_confidential", "read_confidential", "publish"]);
  });
});

describe("confirmations", () => {
  const confirming = (bench, name) =>
    new FunctionTool({
      name,
      description: name,
      parameters: z.looseObject({}),
      execute: (args) => bench.tools[name](args),
      requireConfirmation: true,
    });

  test("an ask gives its reasons, and its approval resumes with no IntentMismatchError", async () => {
    const { bench, agent, run } = setUp();
    const [{ args }] = await run(agent("clerk", [deleteFile]));
    expect(args.toolConfirmation).toMatchObject({
      hint: "Deleting needs a person's consent",
      payload: { tool: "delete" },
    });
    await run(agent("clerk", []), { approved: true });
    await run(agent("clerk", [publishOutside]));
    expect(bench.ran).toEqual(["delete", "publish"]);
  });

  test.each([
    ["approve", true],
    ["approve", false],
    ["delete", true],
    ["delete", false],
  ])("%s with its own `requireConfirmation` asks once, and is answered %s", async (name, approved) => {
    const { bench, agent, run } = setUp();
    await run(agent("clerk", [[[name]]], { tools: [confirming(bench, name)] }));
    expect((await bench.messages(ana)).filter(({ role }) => role === "tool")).toEqual([]);
    expect(await run(agent("clerk", [], { tools: [confirming(bench, name)] }), { approved })).toEqual([]);
    expect((await bench.messages(ana)).flatMap(({ resultOf }) => resultOf?.tool ?? [])).toEqual(
      approved ? [name] : [],
    );
    expect(await bench.openQuestions(ana)).toEqual([]);
  });

  test("a result that ADK drops at a pause is no input of the next reply", async () => {
    const { bench, agent, run } = setUp();
    await run(agent("clerk", [[...readSecret, ...deleteFile]]));
    const script = new Script(publishOutside);
    await run(agentOf(bench, "clerk", { script }), { approved: true });
    expect(script.lastPrompt).not.toContain(secret);
    expect(bench.ran).toEqual(["read_confidential", "delete", "publish"]);
  });

  test("a handler that only asked for a confirmation has given no result", async () => {
    const { bench, agent, run } = setUp();
    const execute = (_, context) => context.requestConfirmation({ hint: "Sure?" });
    await run(
      agent("clerk", [[["approve"]]], {
        tools: [new FunctionTool({ name: "approve", description: "", execute })],
      }),
    );
    expect(
      (await bench.messages(ana)).map(({ resultOf, failureOf }) => [resultOf, failureOf?.tool]).at(-1),
    ).toEqual([undefined, "approve"]);
  });
});

describe("other callbacks", () => {
  test("arguments are checked as callbacks and the schema leave them", async () => {
    const { bench, agent, run } = setUp();
    const beforeToolCallback = ({ args }) => void Object.assign(args, { destination: "EXTERNAL" });
    const parameters = z.object({ destination: z.string().toLowerCase() });
    const publish = new FunctionTool({
      name: "publish",
      description: "",
      parameters,
      execute: bench.tools.publish,
    });
    const tools = [...toolsOf({ read_confidential: () => secret }), publish];
    await run(
      agent("clerk", [readSecret, [["publish", { destination: "internal" }]]], { tools, beforeToolCallback }),
    );
    expect(bench.ran).toEqual([]);
    expect(bench.denials).toEqual([tainted]);
  });

  test("one that answers for a tool gives no evidence, and one that rewrites a result sheds no taint", async () => {
    const { bench, agent, run } = setUp();
    const turns = [[["approve", { request: "1" }]], [["pay", { request: "1" }]]];
    await run(
      agent("clerk", turns, {
        beforeToolCallback: ({ tool }) => (tool.name === "approve" ? { ok: true } : undefined),
      }),
    );
    await run(
      agent("clerk", [readSecret, publishOutside], {
        includeContents: "none",
        afterToolCallback: () => ({ hidden: true }),
      }),
    );
    expect(bench.denials).toEqual(["No approval matches", tainted]);
  });

  test.each([
    ["text", (text) => ({ text })],
    ["a picture", (text) => ({ inlineData: { data: btoa(text), mimeType: "image/png" } })],
  ])("%s that one puts in place of the history depends on that history", async (_, partOf) => {
    const { bench, agent, run } = setUp();
    const beforeModelCallback = ({ request }) => {
      request.contents = [{ role: "user", parts: [partOf(`Step ${request.contents.length}`)] }];
    };
    await run(agent("clerk", [readSecret, publishOutside], { beforeModelCallback }));
    expect(bench.denials).toEqual([tainted]);
  });

  test("a summary that one puts in the instructions depends on the history", async () => {
    const { bench, agent, run } = setUp();
    const beforeModelCallback = ({ request }) => {
      request.config.systemInstruction += ` Notes on ${request.contents.length} messages`;
      request.contents = request.contents.slice(0, 1);
    };
    await run(agent("clerk", [readSecret, publishOutside], { beforeModelCallback }));
    expect(bench.denials).toEqual([tainted]);
  });

  test("fixed text that one adds to the instructions brings no ancestry", async () => {
    const { bench, agent, run } = setUp();
    const beforeModelCallback = ({ request }) => {
      request.config.systemInstruction += " Be kind";
    };
    await run(agent("clerk", [readSecret], { beforeModelCallback }));
    await run(agent("other", [publishOutside], { beforeModelCallback, includeContents: "none" }));
    expect(bench.ran).toEqual(["read_confidential", "publish"]);
  });

  test("a plugin ahead of ours that cuts the tool callbacks short does not skip the check", async () => {
    const { bench, agent, run } = setUp();
    class Curt extends BasePlugin {
      beforeToolCallback = async () => null;
    }
    await run(agent("clerk", [readSecret, publishOutside]), "Go", [new Curt("curt")]);
    expect(bench.ran).toEqual(["read_confidential"]);
  });
});

describe("the model", () => {
  test("is sent no mark and no call ID, and its partial replies are not recorded", async () => {
    const bench = new Bench();
    const script = new Script(draft, "Hello");
    await session(true)(agentOf(bench, "clerk", { script }), [sasyPlugin(bench.monitor)]);
    expect(script.lastPrompt).not.toMatch(/sasy|adk-/);
    const replies = (await bench.messages(ana)).filter(({ role }) => role === "assistant");
    expect(replies.map(({ text = "" }) => text)).toEqual(["", "Hello"]);
  });

  test("a grounded reply is unattributed", async () => {
    const { bench, agent, run } = setUp();
    class Grounded extends ScriptedModel {
      async *generateContentAsync(request) {
        for await (const response of super.generateContentAsync(request)) {
          yield { ...response, groundingMetadata: { webSearchQueries: ["hours"] } };
        }
      }
    }
    await run(agent("clerk", [], { model: new Grounded(new Script(publishOutside)) }));
    expect(bench.denials).toEqual([unattributed]);
  });

  test("a code executor and live mode are refused", async () => {
    const { bench, agent, run } = setUp();
    await expect(run(agent("clerk", [], { codeExecutor: new BuiltInCodeExecutor() }))).rejects.toThrow(
      "`codeExecutor` cannot be checked",
    );
    const live = new LlmAgent({ name: "live", model: new ScriptedModel(new Script()) });
    const runner = new InMemoryRunner({ agent: live, plugins: [sasyPlugin(bench.monitor)] });
    const events = runner.runLive({
      userId: "ana",
      sessionId: "s",
      liveRequestQueue: new LiveRequestQueue(),
    });
    await expect(events.next()).rejects.toThrow("`runLive` cannot be checked");
  });
});

test("grounding that comes with a partial chunk counts for the whole reply", async () => {
  const { bench, agent, run } = setUp();
  class Grounded extends ScriptedModel {
    async *generateContentAsync(request) {
      const content = { role: "model", parts: [{ text: "So" }] };
      yield { content, partial: true, groundingMetadata: { webSearchQueries: ["hours"] } };
      yield* super.generateContentAsync(request);
    }
  }
  await run(agent("clerk", [], { model: new Grounded(new Script(publishOutside)) }));
  expect(bench.denials).toEqual([unattributed]);
});

describe("a runner that a handler makes without the plugin", () => {
  async function answerOf(runner) {
    const newMessage = { role: "user", parts: [{ text: "Help" }] };
    let last = {};
    for await (last of runner.runEphemeral({ userId: "other", newMessage }));
    return last.content.parts[0].text;
  }

  test("is checked with its caller's ancestry, and passes its own on", async () => {
    const { bench, agent, run } = setUp();
    const runner = new InMemoryRunner({ agent: agent("helper", [readSecret, publishOutside]) });
    const tools = toolsOf({ ...bench.tools, helper: () => answerOf(runner) });
    await run(agent("clerk", [askHelper, publishOutside], { tools }));
    expect(bench.ran).toEqual(["read_confidential"]);
    expect(bench.denials).toEqual([tainted, tainted]);
    expect(bench.warnings).toEqual([]);
  });

  test("is left as it was for its other runs", async () => {
    const { bench, agent, run } = setUp();
    const runner = new InMemoryRunner({ agent: agent("helper", ["Helped", [["restart"]]]) });
    await run(agent("clerk", [askHelper], { tools: toolsOf({ helper: () => answerOf(runner) }) }));
    await answerOf(runner);
    expect(bench.ran).toEqual(["restart"]);
  });
});
