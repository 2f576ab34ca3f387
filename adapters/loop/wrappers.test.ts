// The wrappers are the thinnest way to the core, so its own cases are here too.
import { AsyncResource } from "node:async_hooks";
import { cp, readFile } from "node:fs/promises";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { fileStore } from "../file/index.ts";
import { Bench, policy, secret, tainted, temporaryFolder, unattributed } from "../testing/bench.ts";
import { createMonitor, protectLoop, recordInput } from "./index.ts";

const chat = { conversation: "chat" };
const go = { role: "user", text: "Go" };
const outside = { destination: "external" };

/** One reply with one call, and its result. Every call has the same ID. */
async function step(bench, history, tool, args = {}, { caller = chat, handler = bench.tools[tool] } = {}) {
  const loop = protectLoop(bench.monitor, caller);
  const reply = await loop.model(() => ({ toolCalls: [{ id: "0", tool, args }] }))(history);
  return [reply, await loop.tool(tool, handler)(reply.toolCalls[0], reply)];
}

describe("placing messages", () => {
  test("an edited result keeps its ancestry and adds no result", async () => {
    const bench = new Bench();
    const [, result] = await step(bench, [go], "read_confidential");
    await step(bench, [{ ...result, text: "Nothing" }], "publish", outside);
    expect(bench.denials).toEqual([tainted]);
    expect((await bench.messages(chat)).filter(({ resultOf }) => resultOf)).toHaveLength(1);
  });

  test("a denial that was rewritten as a success is no evidence", async () => {
    const bench = new Bench({ facts: ({ tool }) => [["frozen", tool === "approve" ? "yes" : "no"]] });
    const [reply, result] = await step(bench, [go], "approve", { request: "1" });
    await step(bench, [reply, { ...result, status: "returned", text: "Approved" }], "pay", { request: "1" });
    expect(bench.ran).toEqual([]);
  });

  test("a reply of unknown origin takes on the session's taint and none of its approvals", async () => {
    const bench = new Bench();
    await step(bench, [go], "read_confidential");
    await step(bench, [go], "approve", { request: "1" });
    const history = [{ role: "assistant", text: "From somewhere" }];
    await step(bench, history, "publish", outside);
    await step(bench, history, "pay", { request: "1" });
    expect(bench.denials.toSorted()).toEqual([unattributed, tainted, "No approval matches"]);
  });

  test("a summary that was rewritten under its old mark takes on the taint that came since", async () => {
    const bench = new Bench();
    const notes = await protectLoop(bench.monitor, chat).derive("Nothing yet", [go]);
    await step(bench, [notes], "read_confidential");
    await step(bench, [{ ...notes, text: secret }], "publish", outside);
    expect(bench.denials).toEqual([tainted]);
  });

  test("calls of one reply that share an ID and a result each keep their ancestry", async () => {
    const bench = new Bench();
    const loop = protectLoop(bench.monitor, chat);
    const toolCalls = ["read_confidential", "read_public"].map((tool) => ({ id: "", tool }));
    const history = [await loop.model(() => ({ toolCalls }))([go])];
    for (const call of toolCalls) history.push(await loop.tool(call.tool, () => "Loaded")(call, history[0]));
    await step(bench, history, "publish", outside);
    expect(bench.denials).toEqual([tainted]);
  });

  test("a result with no mark is known by its text where its reply looks like an earlier one", async () => {
    const bench = new Bench();
    const first = await step(bench, [go], "read_public");
    const second = await step(bench, [go, ...first, go], "read_confidential");
    await step(bench, [go, ...second.map(({ sasy, ...bare }) => bare)], "publish", outside);
    expect(bench.denials).toEqual([tainted]);
  });

  test("a result with no mark that was edited to read like another keeps its own ancestry", async () => {
    const bench = new Bench();
    const [, other] = await step(bench, [go], "read_public");
    const [reply, { sasy, ...bare }] = await step(bench, [go], "read_confidential");
    await step(bench, [go, reply, { ...bare, text: other.text }], "publish", outside);
    expect(bench.denials).toEqual([tainted]);
  });

  test("a provider's nulls are a reply with no text and no calls", async () => {
    const bench = new Bench();
    const reply = await protectLoop(bench.monitor, chat).model(() => ({ text: null, toolCalls: null }))([go]);
    await step(bench, [go, reply], "publish", outside);
    expect(bench.ran).toEqual(["publish"]);
  });

  test.each([null, 7, { token: 1 }])("the mark %j is no mark", async (sasy) => {
    const bench = new Bench();
    await step(bench, [{ role: "assistant", text: "Hello", sasy }], "publish", outside);
    expect(bench.denials).toEqual([unattributed]);
  });

  test("an unknown role is an error", async () => {
    await expect(step(new Bench(), [{ role: "human" }], "log")).rejects.toThrow("unknown role `human`");
  });

  test("without a name, a history continues its conversation and a new one starts another", async () => {
    const bench = new Bench();
    const unnamed = { caller: {} };
    const history = await step(bench, [go], "read_confidential", {}, unnamed);
    const [, denied] = await step(bench, history, "publish", outside, unnamed);
    const [, allowed] = await step(bench, [go], "publish", outside, unnamed);
    expect([denied.decision.reasons[0].message, allowed.value]).toEqual([tainted, "Published"]);
    expect(allowed.sasy.conversation).not.toBe(denied.sasy.conversation);
  });

  test("an agent of another monitor is unattributed on both sides", async () => {
    const [bench, other] = [new Bench(), new Bench()];
    const handler = () => step(other, [go], "publish", outside).then(() => "Helped");
    await step(bench, await step(bench, [go], "helper", {}, { handler }), "publish", outside);
    expect([bench.denials, other.denials]).toEqual([[unattributed], [unattributed]]);
  });
});

describe("sub-agents of one handler", () => {
  const brief = (role) => [{ role, text: secret }];

  test.each(["user", "system"])("a later one's %s message depends on the earlier one", async (role) => {
    const bench = new Bench();
    async function handler() {
      await step(bench, [go], "read_confidential");
      await step(bench, [...brief(role), go], "publish", outside);
    }
    await step(bench, [go], "team", {}, { handler });
    expect(bench.denials).toEqual([tainted]);
  });

  test("those that start together stay apart, however slow one is", async () => {
    const bench = new Bench();
    function handler() {
      const reading = step(bench, [go], "read_confidential");
      const loop = protectLoop(bench.monitor);
      const call = { id: "1", tool: "publish", args: outside };
      return loop
        .model(() => reading.then(() => ({ toolCalls: [call] })))(brief("user"))
        .then((reply) => loop.tool("publish", bench.tools.publish)(call, reply));
    }
    await step(bench, [go], "team", {}, { handler });
    expect(bench.ran).toEqual(["read_confidential", "publish"]);
  });

  test("work that outlives the call does not take another principal into its conversation", async () => {
    const bench = new Bench();
    const handler = () => AsyncResource.bind((work) => work());
    const [, { value: queue }] = await step(bench, [go], "start_queue", {}, { handler });
    const [reply] = await queue(() => step(bench, [go], "read_public", {}, { caller: { principal: "bo" } }));
    expect(reply.sasy.conversation).not.toBe(chat.conversation);
  });
});

describe("calls", () => {
  test.each([
    '{"a":',
    '"{}"',
    "[]",
    "null",
    7,
    '{"cents":1e999}',
    { cents: NaN },
    { to: new Set(["a"]) },
    { cents: 1n },
  ])("the arguments %o are denied", async (args) => {
    const bench = new Bench();
    const [, result] = await step(bench, [go], "read_public", args);
    expect(result.decision.reasons).toMatchObject([{ kind: "error" }]);
    expect(bench.ran).toEqual([]);
  });

  test("a call of unknown ancestry has the transforms that any ancestry would bring", async () => {
    const bench = new Bench({ transforms: { redact: () => ({ line: "****" }) } });
    await step(bench, [go], "read_confidential");
    await step(
      bench,
      [{ role: "assistant", text: "From somewhere" }],
      "note",
      { line: secret },
      { handler: bench.tools.log },
    );
    expect(bench.calls.at(-1)).toEqual(["log", { line: "****" }]);
  });

  test("JSON text is parsed once, for the policy and the handler", async () => {
    const bench = new Bench();
    const history = await step(bench, [go], "read_confidential");
    await step(bench, history, "publish", '{"destination":"internal","destination":"external"}');
    await step(bench, history, "publish", '{"destination":"internal"}');
    expect(bench.calls.slice(1)).toEqual([["publish", { destination: "internal" }]]);
  });

  test("arguments that change during the check are denied", async () => {
    const args = { destination: "internal" };
    const bench = new Bench({ facts: () => Object.assign(args, outside) && [] });
    await step(bench, [go], "publish", args);
    expect(bench.ran).toEqual([]);
    expect(bench.denials).toEqual([expect.stringContaining("changed during the check")]);
  });

  test("an MCP error is a failure, and a value that is not JSON is still recorded", async () => {
    const bench = new Bench();
    const [, failed] = await step(bench, [go], "mcp", {}, { handler: () => ({ isError: true }) });
    await step(bench, [go], "count", {}, { handler: () => ({ count: 1n }) });
    expect(failed.status).toBe("failed");
    const results = (await bench.messages(chat)).filter(({ resultOf }) => resultOf);
    expect(results.map(({ text }) => text)).toEqual(["{ count: 1n }"]);
  });

  test.each([
    ["a result", () => secret.repeat(99)],
    ["a further input", () => void recordInput({ text: secret.repeat(99) })],
  ])("%s that cannot be recorded keeps the result from the model", async (_, handler) => {
    const bench = new Bench({ limits: { messageSize: 1000 } });
    const [, result] = await step(bench, [go], "read", {}, { handler });
    expect(result).toMatchObject({
      status: "failed",
      text: expect.stringContaining("could not be recorded"),
    });
    expect(JSON.stringify(result)).not.toContain(secret);
  });

  test("`recordInput` outside a tool is an error", () => {
    expect(() => recordInput({ text: "x" })).toThrow("only while a protected tool is running");
  });

  test("concurrent requests of one conversation each have their own roles", async () => {
    const bench = new Bench({ facts: async () => [] });
    await Promise.all(
      [["admin"], [], ["admin"], []].map((roles) =>
        step(bench, [go], "restart", { roles }, { caller: { ...chat, roles } }),
      ),
    );
    expect(bench.calls.map(([, { roles }]) => roles)).toEqual([["admin"], ["admin"]]);
  });
});

describe("the monitor", () => {
  test("keeps a stored conversation's taint past `maxSessions`, and denies one in memory", async () => {
    const folder = await temporaryFolder();
    for (const [store, denial] of [
      [fileStore(folder), tainted],
      [undefined, "is gone"],
    ]) {
      const bench = new Bench({ maxSessions: 1, store });
      const history = await step(bench, [go], "read_confidential");
      await step(bench, [go], "read_public", {}, { caller: { conversation: "other" } });
      await step(bench, history, "publish", outside);
      await bench.monitor.close();
      expect(bench.denials).toEqual([expect.stringContaining(denial)]);
    }
  });

  test("knows every message of a conversation that version 1 stored", async () => {
    const folder = await temporaryFolder();
    await cp(new URL("testing/version-1", import.meta.url), folder, { recursive: true });
    const history = JSON.parse(await readFile(join(folder, "history.json"), "utf8"));
    const bench = new Bench({ store: fileStore(folder) });
    const { length } = await bench.messages(chat);
    await step(bench, history, "publish", outside);
    expect(bench.denials).toEqual([tainted]);
    expect((await bench.messages(chat)).slice(length).map(({ role }) => role)).toEqual(["assistant", "tool"]);
    await bench.monitor.close();
  });

  test("an `onDecision` that throws changes nothing, and observing with none warns", async () => {
    const failing = new Bench({ onDecision: () => Promise.reject(new Error("Full")) });
    await step(failing, [go], "read_public");
    expect([failing.ran, failing.warnings]).toEqual([["read_public"], ["`onDecision` failed: Full"]]);
    const observing = new Bench({ observeOnly: true, onDecision: undefined });
    await step(observing, [go], "restart");
    expect(observing.warnings).toEqual([expect.stringContaining("is deny, and is not enforced")]);
  });

  test("rejects wrong use at once", () => {
    expect(() => createMonitor(policy, { maxSessions: 0 })).toThrow("at least 1");
    expect(() => createMonitor(policy, { observOnly: true })).toThrow("observOnly");
    expect(() => createMonitor(policy, { observeOnly: "false" })).toThrow("observeOnly");
    expect(() => createMonitor(policy, { unchecked: "search" })).toThrow("unchecked");
    expect(() => protectLoop(policy)).toThrow("createMonitor");
  });

  test("a misspelt field of a caller is an error, and not the default principal", async () => {
    await expect(step(new Bench(), [go], "log", {}, { caller: { principle: "ana" } })).rejects.toThrow(
      "principle",
    );
  });
});
