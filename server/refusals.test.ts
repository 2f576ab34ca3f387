import { expect, test } from "vitest";
import { project } from "../cli/testing/project.ts";
import { allowAll, reference, secret, serve, snapshot, taintPolicy } from "./testing/client.ts";
import { keys, keysFile } from "./testing/keys.ts";

test("a call needs a key, but for the health check", async () => {
  const { call, connection, session } = await serve();
  for (const name of ["CheckToolCall", "SetPolicy", "RegisterComputations", "GetTrace"]) {
    await expect(call(name, {}, {})).rejects.toThrow(/^UNAUTHENTICATED.*no API key/);
    await expect(call(name, {}, { "x-api-key": "wrong" })).rejects.toThrow(/^UNAUTHENTICATED.*does not know/);
  }
  expect(await call("RegisterComputations", {}, { authorization: `Bearer ${connection.apiKey}` })).toEqual({
    ids: [],
  });
  expect(await call("Check", {}, {})).toEqual({ status: 1 });
  await expect(call("Check", { service: "Absent" }, {})).rejects.toThrow(/^NOT_FOUND/);

  for (const name of ["ProxyHTTP", "GetCredentials", "GetSpan", "RegisterEvents", "GetEvaluatorStatus"]) {
    await expect(call(name)).rejects.toThrow(`UNIMPLEMENTED: this server does not implement ${name}: `);
  }
  await expect(session("").bind(allowAll)).rejects.toThrow(/tenant-wide/);
  await expect(call("CheckToolCall", Buffer.from([0x1a, 0xff]))).rejects.toThrow(/could not be decoded/);
});

test("a session is its first principal's, while open, after a restart and after its end", async () => {
  const place = project({ "keys.yaml": keysFile });
  let server = await serve(["--keys", "keys.yaml"], place);
  const chatOf = (key) => server.as(key).session("chat");
  await chatOf(keys.ana).bind(taintPolicy);
  const [id, reply] = await chatOf(keys.ana).taint();
  async function expectRefused(chat, ...more) {
    for (const attempt of [
      () => chat.check("publish", [reply]),
      () => chat.bind(allowAll),
      () => chat.resolve(reference(secret, id)),
      () => chat.addFacts(["approved", "all"]),
      () => chat.call("BackwardSlice", { eventId: reply }),
      () => chat.call("RegisterEventsWithDependencies", { events: [secret] }),
      ...more.map((name) => chat[name]),
    ]) {
      await expect(attempt()).rejects.toThrow(
        'PERMISSION_DENIED: session "chat" belongs to another principal',
      );
    }
  }
  await expectRefused(chatOf(keys.bo), "end");
  await server.stop("SIGKILL");
  server = await serve(["--keys", "keys.yaml"], place);
  await expectRefused(chatOf(keys.admin), "end");
  expect(await chatOf(keys.ana).verdict("publish", [reply])).toBe("This draws on a secret");
  await chatOf(keys.ana).end();
  await expectRefused(chatOf(keys.bo));

  // Another tenant's session of that name is another session, and no name reaches across.
  await expect(chatOf(keys.outsider).resolve(reference(secret, id))).rejects.toThrow(/^INVALID_ARGUMENT/);
  const [foreign] = await chatOf(keys.outsider).taint();
  const slice = server.as(keys.ana).session("other/chat").call("ForwardSlice", { eventId: foreign });
  await expect(slice).rejects.toThrow(/^NOT_FOUND/);
});

test("the SDK's longest text is recorded, and an oversized message is refused", async () => {
  const { session } = await serve(["--time-limit", "60000"]);
  const chat = session("chat");
  const record = (mebi) => chat.resolve(snapshot({ id: "big", text: "x".repeat(mebi * 2 ** 20) }));
  expect(await record(16)).toHaveLength(1);
  await expect(record(65)).rejects.toThrow(/^RESOURCE_EXHAUSTED.*67108864/);
  await expect(record(129)).rejects.toThrow(/^RESOURCE_EXHAUSTED.*larger than max/);
  expect(await chat.taint()).toHaveLength(2);
});

test.each([
  [
    "a rule",
    '.decl N(n: number)\nN(0) :- Actions(_, $CallTool("spin", _)).\nN(n + 1) :- N(n).\nSpins() :- N(-1).',
  ],
  ["a functor", ".functor spin(t: symbol): number\nSpins() :- Actions(_, $CallTool(t, _)), @spin(t) = 1."],
])("%s that never ends is denied, and others are served between its checks", async (_, rules) => {
  const place = project({ "spin.js": 'export function spin(tool) { while (tool === "spin"); return 0; }' });
  const { session, as, connection } = await serve(["--functors", "spin.js", "--time-limit", "600"], place);
  const runaways = ["a", "b", "c", "d", "e", "f"].map(session);
  for (const chat of runaways)
    await chat.bind(`${allowAll}${rules}\nUnauthorized(idx) :- Actions(idx, _), Spins().`);
  const honest = as(connection.apiKey).session("honest");
  await honest.bind(allowAll);

  let unanswered = runaways.length;
  const denials = runaways.map((chat) => chat.verdict("spin").finally(() => unanswered--));
  await Promise.race(denials);
  expect(await honest.verdict("any")).toBe("allow");
  expect(unanswered).toBeGreaterThan(0);
  for (const denial of await Promise.all(denials)) expect(denial).toMatch(/could not finish.* limit of/);
  expect(await runaways[0].verdict("rest")).toBe("allow");
});
