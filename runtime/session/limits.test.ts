import { expect, test } from "vitest";
import { createSession, replay } from "../index.ts";
import { deskSource, publish, secret } from "../testing/desk.ts";
import { compiled, messagesOf } from "../testing/policies.ts";

const desk = await compiled(deskSource);
const long = "x".repeat(101);

test.each([
  { text: long },
  { key: long },
  { agent: long },
  { entity: long },
  { metadata: [long] },
  { toolCalls: [{ tool: long }] },
  { resultOf: { tool: "t", args: { long } } },
  { failureOf: { tool: "t", args: long } },
  { startOf: { tool: "t", args: long } },
  { text: long.slice(50), metadata: long.slice(50) },
])("a message past the size limit throws and stores nothing (%#)", (part) => {
  const session = createSession(desk, { limits: { messageSize: 100 } });
  const message = { role: "user", ...part };
  expect(() => session.record(message)).toThrow("over the limit of 100");
  expect(() => session.recordEvents([secret, message])).toThrow(RangeError);
  expect(() => session.resolveEvents([secret, message])).toThrow(RangeError);
  expect(session.messages()).toEqual([]);
  expect(session.has(session.record({ role: "user", text: long.slice(1) }))).toBe(true);
});

test("the default size limit is 64 Mi characters, for actions too", () => {
  const session = createSession(desk);
  const text = "x".repeat(2 ** 26 + 1);
  expect(() => session.record({ role: "user", text })).toThrow(`over the limit of ${2 ** 26}`);
  expect(session.check({ send: { role: "user", text } }, [])).toMatchObject({
    verdict: "deny",
    reasons: [{ kind: "error", message: expect.stringContaining("over the limit") }],
  });
  expect(session.check(publish, []).verdict).toBe("allow");
});

test("arguments nested too deep to write are denied, and as text they are judged and logged", () => {
  const text = `${'{"a":'.repeat(200_000)}1${"}".repeat(200_000)}`;
  const lines = [];
  const session = createSession(desk, { onEvent: (event) => lines.push(JSON.stringify(event)) });
  expect(session.check({ tool: "wire", args: JSON.parse(text) }, []).reasons).toMatchObject([
    { kind: "error" },
  ]);
  expect(session.begin({ tool: "wire", args: text }, []).verdict).toBe("ask");
  const events = lines.map((line) => JSON.parse(line));
  expect([...replay(desk, events)].map(({ decision }) => decision.verdict)).toEqual(["deny", "ask"]);
});

test("a check past the work limit is denied, and the session goes on", async () => {
  const policy = await compiled(`
    N(0). N(x + 1) :- N(x).
    IsAuthorized(i) :- Actions(i, _).
    Unauthorized(i) :- Actions(i, $CallTool("spin", _)), N(-1).`);
  const session = createSession(policy, { limits: { work: 10_000 } });
  const decision = session.begin({ tool: "spin" }, []);
  expect(decision).toMatchObject({ verdict: "deny", reasons: [{ kind: "error" }] });
  expect(messagesOf(decision)[0]).toContain("work limit of 10000");
  expect(session.begin({ tool: "other" }, []).verdict).toBe("allow");
});

test("a message of 10 MB is read to its end, and told from one that differs in the middle", async () => {
  const policy = await compiled(`
    IsAuthorized(i) :- Actions(i, _), Current(id), SentMessage(id, m), @json_get_str(m.contents, "last") = "ok".`);
  const session = createSession(policy);
  const half = "x".repeat(5_000_000);
  const record = (middle) =>
    session.record({ role: "tool", text: JSON.stringify({ pad: half + middle + half, last: "ok" }) });
  const [a, b, again] = ["a", "b", "a"].map(record);
  expect([a === b, a === again]).toEqual([false, true]);
  expect(session.check(publish, [b]).verdict).toBe("allow");
});

test.each(["inputs", "inherit"])("a secret is found through a million messages chained by `%s`", (link) => {
  const session = createSession(desk);
  let last = session.record(secret);
  for (let count = 1; count < 1_000_000; count++) {
    last = session.record(
      link === "inputs" ? { role: "agent", inputs: [last] } : { role: "agent", inherit: last },
    );
  }
  expect(messagesOf(session.check(publish, [last]))).toEqual(["This draws on a secret"]);
});

test("a message and a check may have 200,000 inputs", () => {
  const session = createSession(desk);
  const read = session.record({ role: "assistant", inputs: [session.record(secret)] });
  const inputs = Array.from({ length: 200_000 }, (_, at) => session.record({ role: "user", text: `${at}` }));
  inputs.reverse().splice(100_000, 0, read);
  const joined = session.record({ role: "assistant", inputs });
  expect(session.message(joined).inputs).toHaveLength(200_001);
  expect([[joined], inputs].map((current) => session.check(publish, current).verdict)).toEqual([
    "deny",
    "deny",
  ]);
});
