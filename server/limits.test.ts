import { expect, test } from "vitest";
import { project } from "../cli/testing/project.ts";
import { allowAll, serve, snapshot } from "./testing/client.ts";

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
