import fc from "fast-check";
import { expect, test } from "vitest";
import { createSession, replay, SessionFileError } from "../index.ts";
import { deskSource, publish, refund, secret, wire } from "../testing/desk.ts";
import { compiled, hostileNames, mirrorSource, rowsIn } from "../testing/policies.ts";
import { meets } from "./expectation.ts";

const mirror = await compiled(mirrorSource);
const desk = await compiled(deskSource);
const header = { type: "session", version: 1 };
const message = (id, more = {}) => ({ type: "message", id, role: "user", ...more });
const check = (action, inputs = [], more = {}) => ({ type: "check", action, inputs, ...more });
const verdicts = (events) => [...replay(desk, events)].map(({ decision }) => decision.verdict);
const mirrored = (events, inputs) =>
  [...replay(mirror, [header, ...events, check({ tool: "facts" }, inputs)])].at(-1).decision;

test("a check sees only the lines above it, in its own session", () => {
  const tainted = [header, message("m1", secret), message("m2", { inputs: ["m1"] })];
  const ask = check(publish, ["m2"]);
  const lift = { type: "metadata", facts: [["declassified", "m1"]] };
  expect(verdicts([...tainted, ask, lift, ask, ...tainted, ask])).toEqual(["deny", "allow", "deny"]);
  const close = check({ tool: "close_account" });
  const manager = { ...header, roles: ["manager"] };
  expect(verdicts([manager, close, { type: "roles", roles: [] }, close])).toEqual(["allow", "deny"]);
  expect(verdicts([{ ...header, principal: null }, check(publish)])).toEqual(["deny"]);
});

test("yields each check with its place, its session and a decision for each action", () => {
  const batch = {
    type: "check",
    actions: [publish, wire],
    inputs: [],
    expect: ["allow", { verdict: "ask" }],
  };
  const named = { ...header, name: "second" };
  expect([...replay(desk, [header, named, batch].values())]).toMatchObject([
    { event: batch, index: 2, session: named, decisions: [{ verdict: "allow" }, { verdict: "ask" }] },
  ]);
});

test("IDs are kept as written, and equal lines are never merged", () => {
  const ids = ["", "m2", "m1", ...hostileNames];
  const decision = mirrored([...ids.map((id) => message(id)), message("last", { inputs: ids })], ["last"]);
  expect(rowsIn(decision, "Ancestor")).toEqual(ids.toSorted());
});

test("any line may carry `at` and `ext`, which change nothing", () => {
  const question = { type: "question", id: "q", action: wire, inputs: [], reasons: [] };
  const events = [
    header,
    message("m1", secret),
    message("m2", { inherit: "m1" }),
    { type: "metadata", facts: [] },
    { type: "roles", roles: [] },
    question,
    { type: "answer", question: "q", approved: true },
    check(publish, ["m2"]),
  ];
  for (const at of ["2030-01-01T00:00:00Z", 1893456000000]) {
    expect(verdicts(events.map((event) => ({ ...event, at, ext: { inputs: [] } })))).toEqual(["deny"]);
  }
});

test.each([
  [null, "a line must be an object"],
  [[], "a line must be an object"],
  [{}, "`type` is missing"],
  [{ type: "constructor" }, "not `constructor`"],
  [{ type: "session", version: 2, future: true }, "unknown version 2"],
  [{ ...header, version: "1" }, "must be the number 1"],
  [{ ...header, role: [] }, "unknown field `role`"],
  [{ ...header, ext: "x" }, "`ext` must be an object"],
  [{ ...header, at: {} }, "`at` must be a time"],
  [message("m1"), "duplicate ID `m1`"],
  [message(2), "`id` must be a string"],
  [message("m2", { input: ["m1"] }), "unknown field `input`"],
  [message("m2", { inputs: ["m2"] }), "unknown message ID `m2`"],
  [message("m2", { approval: "q" }), "unknown question `q`"],
  [check(publish, ["m1"], { expcet: "deny" }), "unknown field `expcet`"],
  [check(publish, ["m1"], { expect: "denied" }), "allow, ask or deny, not `denied`"],
  [check(publish, ["m1"], { expect: { verdict: "deny", reason: "x" } }), "unknown field `reason`"],
  [check(publish, ["m1"], { expect: { verdict: "deny", reasons: "x" } }), "`reasons` must be a list"],
  [check(publish, ["m1"], { actions: [] }), "either `action` or `actions`"],
  [check(publish, ["later"]), "unknown message ID `later`"],
  [check({ tool: "t", arg: {} }), "unknown field `arg`"],
  [{ type: "check", action: publish }, "`inputs` is missing"],
  [{ type: "check", actions: [publish], inputs: [], expect: "deny" }, "must be a list"],
  [{ type: "check", actions: [publish], inputs: [], expect: [] }, "it has 0 for 1"],
  [{ type: "metadata", facts: ["a", "b"] }, "must be [relation, a]"],
  [{ type: "answer", question: "q", approved: true }, "unknown question `q`"],
])("the line %j is an error at its place", (line, problem) => {
  const run = () => verdicts([header, message("m1"), line, message("later")]);
  expect(run).toThrow(SessionFileError);
  expect(run).toThrow(expect.objectContaining({ index: 2, problem: expect.stringContaining(problem) }));
});

test("a line before any session, and an ID of an earlier session, are errors", () => {
  expect(() => verdicts([message("m1")])).toThrow("is in no session");
  expect(() => verdicts([header, message("m1"), header, check(publish, ["m1"])])).toThrow("`m1`");
});

test("an expectation is a verdict, with exact sets where it gives them", () => {
  const reasons = ["block", "ask", "unlisted", "error"].map((kind) => ({ kind, message: kind }));
  const decision = { verdict: "deny", reasons, transforms: ["t"] };
  const holds = (sets) => meets(decision, { verdict: "deny", ...sets });
  expect([meets(decision, "deny"), meets(decision, "ask"), holds({})]).toEqual([true, false, true]);
  expect(holds({ reasons: ["ask", "block"], transforms: ["t"] })).toBe(true);
  expect(holds({ reasons: ["block"] })).toBe(false);
  expect(holds({ reasons: ["ask", "block", "unlisted"] })).toBe(false);
  expect(holds({ transforms: [] })).toBe(false);
});

test("a live log holds the policy's decision and hash, and lines for questions and answers", () => {
  const events = [];
  const session = createSession(desk, { principal: "ana", onEvent: (event) => events.push(event) });
  const question = session.begin(wire, []).id;
  session.answer(question, { approved: true, by: "bo" });
  const start = session.begin(wire, []).id;
  const reasons = ["A wire needs a second pair of eyes"];
  const asked = check(wire, [], { expect: { verdict: "ask", reasons, transforms: [] }, policy: desk.hash });
  expect(events).toEqual([
    { ...header, principal: "ana" },
    asked,
    { type: "question", id: question, action: wire, inputs: [], reasons },
    { type: "answer", question, approved: true, by: "bo" },
    asked,
    message(start, { role: "agent", startOf: wire, approval: question }),
  ]);
  expect(() => verdicts([...events, { ...events.at(-1), id: "again" }])).toThrow("no approval left");
});

const name = fc.constantFrom(...hostileNames);
const json = fc.oneof(
  fc.dictionary(name, fc.jsonValue({ maxDepth: 1 }), { maxKeys: 2 }),
  fc.jsonValue({ maxDepth: 1 }),
  fc.constantFrom('{ "a": 1.0 }', '{"a":1,"a":2}', '{"n":12345678901234567890}', "{", undefined),
);
const toolCall = fc.record({ tool: name, args: json });
const parts = { text: name, agent: name, key: name, metadata: json, resultOf: toolCall, failureOf: toolCall };
const content = fc.record(
  { role: fc.constantFrom("user", "tool"), toolCalls: fc.array(toolCall, { maxLength: 2 }), ...parts },
  { requiredKeys: ["role"] },
);
const action = fc.oneof(
  fc.constantFrom(publish, wire, refund("1"), { tool: "facts" }, { tool: "t", args: { n: Number.NaN } }, {}),
  toolCall,
  fc.record({ url: fc.constantFrom("a.example", "/"), body: json, metadata: fc.constant([["a", "b"]]) }),
  fc.record({ send: content }),
);
const step = fc.record({
  kind: fc.constantFrom("record", "inherit", "resolve", "metadata", "identify", "begin", "answer", "check"),
  content: fc.oneof(content, fc.constant(secret)),
  actions: fc.array(action, { minLength: 1, maxLength: 3 }),
  picks: fc.array(fc.nat(), { maxLength: 3 }),
  name,
});

function perform(session, { kind, content, actions, picks, name }) {
  const all = session.messages();
  const inputs = all.length === 0 ? [] : picks.map((pick) => all[pick % all.length].id);
  if (kind === "record") session.record({ ...content, inputs });
  if (kind === "inherit") session.record({ ...content, inherit: all.at(-1)?.id, inputs });
  if (kind === "resolve") session.resolveEvents([content]);
  if (kind === "metadata") session.addMetadata([["declassified", inputs[0] ?? name]]);
  if (kind === "identify") session.identify({ roles: [name], entity: content.agent });
  if (kind === "begin") session.begin(actions[0], inputs, content.key);
  if (kind === "check") session.checkAll([...actions, { tool: "facts" }], inputs);
  if (kind === "answer") for (const { id } of session.openQuestions()) session.answer(id, { approved: true });
}

test.each([
  ["sees every fact", mirror],
  ["asks and counts", desk],
])("the log of any live session passes as a test of a policy that %s", (_, policy) => {
  fc.assert(
    fc.property(fc.array(step, { maxLength: 25, size: "max" }), (steps) => {
      const lines = [];
      const session = createSession(policy, { onEvent: (event) => lines.push(JSON.stringify(event)) });
      for (const each of steps) perform(session, each);
      session.check({ tool: "facts" }, []);
      const events = lines.map((line) => JSON.parse(line));
      const failed = [...replay(policy, events)].map(({ event, decisions }) =>
        [event.expect].flat().filter((expected, at) => !meets(decisions[at], expected)),
      );
      expect(failed.length).toBeGreaterThan(0);
      expect(failed.flat()).toEqual([]);
    }),
    { seed: 5, numRuns: 100 },
  );
});
