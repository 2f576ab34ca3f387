import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { parseAllDocuments } from "yaml";
import { z } from "zod";
import { formatProblem, problemOf } from "../../../frame/output.ts";
import { projectRoot } from "../../../testing/paths.ts";
import { parseYaml } from "./parse.ts";

const session = (...steps) => `session: s\nsteps:\n${steps.map((step) => `  ${step}\n`).join("")}`;
const eventsOf = (...steps) =>
  JSON.parse(JSON.stringify(parseYaml(session(...steps), "s.yaml").events.slice(1)));

/** Each message's inputs, with `inherit` written out. */
function graphOf(...steps) {
  const graph = {};
  for (const { id, inherit, inputs = [] } of eventsOf(...steps).filter(({ type }) => type === "message")) {
    graph[id] = [...(inherit ? [...graph[inherit], inherit] : []), ...inputs];
  }
  return graph;
}

describe("steps", () => {
  test.each(['args: { "expect": deny }', "args: { expect: deny }, expect: allow"])(
    "`expect` is data in %s",
    (keys) => {
      expect(eventsOf(`- { call: t, ${keys} }`)[1]).toMatchObject({
        action: { args: { expect: "deny" } },
        expect: "allow",
      });
    },
  );

  test("a call is a reply, a check, a start and a result", () => {
    const call = { tool: "search", args: { q: 1 } };
    expect(
      eventsOf("- user: Hi", "- { call: search, args: { q: 1 }, result: { hits: 2 }, id: found }"),
    ).toEqual([
      { type: "message", id: "m1", role: "user", text: "Hi" },
      { type: "message", id: "m2", role: "assistant", toolCalls: [call], inputs: ["m1"] },
      { type: "check", action: call, inputs: ["m2"], expect: "allow" },
      { type: "message", id: "m3", role: "tool", startOf: call, inputs: ["m2"] },
      {
        type: "message",
        id: "found",
        role: "tool",
        text: '{"hits":2}',
        resultOf: call,
        inputs: ["m2", "m3"],
      },
    ]);
  });

  test.each([
    ["expect: deny, result: unseen", ["check"]],
    ["expect: ask", ["check"]],
    ["expect: ask, approved: false", ["check"]],
    ["expect: ask, approved: true", ["check", "startOf", "resultOf"]],
    ["failure: no", ["check", "startOf", "failureOf"]],
    ["unchecked: true", ["startOf", "resultOf"]],
  ])("a call with %s leaves %j", (keys, left) => {
    const kinds = eventsOf(`- { call: t, ${keys} }`).map(
      (event) => Object.keys(event).find((key) => key.endsWith("Of")) ?? event.type,
    );
    expect(kinds).toEqual(["message", ...left]);
  });

  test("parallel calls all start before any ends", () => {
    const events = eventsOf("- parallel: [{ call: a }, { call: b }]");
    expect(
      events.map((event) => Object.keys(event).find((key) => /Of$|^action$/.test(key))).slice(1),
    ).toEqual([...["action", "startOf", "action", "startOf"], ...["resultOf", "resultOf"]]);
  });

  test("requests and sends are checked, and leave a message only if they are allowed", () => {
    const events = eventsOf(
      "- { request: 'https://a.example', body: b, result: ok, transforms: key, actionMetadata: [[risk, 3]] }",
      "- { send: Hello, expect: deny }",
      "- { send: Bye }",
    );
    expect(events.slice(1)).toEqual([
      {
        type: "check",
        action: { url: "https://a.example", body: "b", metadata: [["risk", "3", ""]] },
        inputs: ["m1"],
        expect: { verdict: "allow", transforms: ["key"] },
      },
      { type: "message", id: "m2", role: "tool", text: "ok", inputs: ["m1"] },
      {
        type: "check",
        action: { send: { role: "assistant", text: "Hello" } },
        inputs: ["m1", "m2"],
        expect: "deny",
      },
      {
        type: "check",
        action: { send: { role: "assistant", text: "Bye" } },
        inputs: ["m1", "m2"],
        expect: "allow",
      },
      { type: "message", id: "m3", role: "assistant", text: "Bye", inherit: "m1", inputs: ["m2"] },
    ]);
  });

  test("a branch forks the history, goes on by its name, and comes back by a join", () => {
    expect(
      graphOf(
        "- { user: u, id: u }",
        "- { branch: left, steps: [{ assistant: a, id: a }] }",
        "- { assistant: b, id: b }",
        "- { branch: left, steps: [{ assistant: c, id: c }] }",
        "- join: left",
        "- { assistant: d, id: d }",
      ),
    ).toEqual({ u: [], a: ["u"], b: ["u"], c: ["u", "a"], d: ["u", "b", "a", "c"] });
  });

  test("a branch's agent is that of its messages, unless they name another", () => {
    const events = eventsOf(
      "- { branch: b, agent: clerk, steps: [{ assistant: a }, { assistant: b, agent: boss }] }",
      "- user: c",
    );
    expect(events.map(({ agent }) => agent)).toEqual(["clerk", "boss", undefined]);
  });

  test("`reads` and `keepLast` choose what a step reads", () => {
    expect(
      graphOf(
        "- { user: a, id: a }",
        "- { assistant: b, id: b }",
        "- { assistant: c, id: c, reads: a }",
        "- keepLast: 2",
        "- { assistant: d, id: d }",
        "- keepLast: 0",
        "- { assistant: e, id: e }",
      ),
    ).toEqual({ a: [], b: ["a"], c: ["a"], d: ["b", "c"], e: [] });
  });

  test("numbers keep their spelling where text is meant, and keys stay data", () => {
    const events = eventsOf("- metadata: [[version, 1.10, 007]]", "- { call: t, args: { __proto__: 1.50 } }");
    expect(events[0].facts).toEqual([["version", "1.10", "007"]]);
    expect(JSON.stringify(events[2].action.args)).toBe('{"__proto__":1.5}');
  });

  test("an event knows the lines of its step", () => {
    const { lines, lastLines } = parseYaml(
      `${session("- user: a")}---\n${session("- send: b", "  expect: deny", "- user: c")}`,
      "s",
    );
    expect(lines).toEqual([1, 3, 5, 7, 9]);
    expect(lastLines[3]).toBe(8);
  });
});

const mistakes = [
  [session("- call: t", "  expcet: deny"), "4:5: error: unknown key `expcet`; did you mean `expect`?"],
  [session("- call: t", "  expect: denny"), "4:5: error: `expect` cannot be `denny`; did you mean `deny`?"],
  [session("- call: t", "  expect:"), "4:5: error: `expect` has no value"],
  [session("- cal: t"), "3:5: error: unknown step `cal`; did you mean `call`?"],
  [session("- user: a", "  call: t"), "4:5: error: `call` starts a new step, so it needs a `-` before it"],
  [session("- hello"), "3:5: error: expected a step"],
  [
    session("- branch: b", "  steps:", "    - { call: t, arg: 1 }"),
    "5:20: error: unknown key `arg`; did you mean `args`?",
  ],
  [
    session("- parallel:", "  - { call: t, reason: r }"),
    "4:18: error: unknown key `reason`; did you mean `reasons`?",
  ],
  [session("- keepLast: -1"), "3:5: error: `keepLast`: expected 0 or more"],
  [session("- metadata: [[a]]"), "3:16: error: `metadata`: expected a fact"],
  ["session: s\nstep: []", "2:1: error: unknown key `step`; did you mean `steps`?"],
  ["steps: []", "1:1: error: `session` is missing"],
  ["- session: s", "1:1: error: expected a session"],
];

test.each([
  ...mistakes,
  [session("- join: b"), "3:5: error: no branch above is named `b`"],
  [
    session("- { user: a, id: first }", "- { call: t, reads: frist }"),
    "4:16: error: no step above has the ID `frist`; did you mean `first`?",
  ],
  [session("- { user: a, id: x }", "- { user: a, id: x }"), "4:16: error: the ID `x` is taken"],
  [session("- { user: a, id: m2 }"), "3:16: error: IDs like `m2`"],
  [session("- { call: t, approved: true }"), "3:16: error: `approved` answers a question"],
  [session("- { call: t, unchecked: true, expect: deny }"), "3:16: error: an `unchecked` call"],
  [session("- { call: t, result: a, failure: b }"), "3:27: error: a call has a `result` or a `failure`"],
  [session("- { call: t, args: { zip: 02134 } }"), "3:29: error: `02134` would be read as the number 2134"],
  [session("- { call: t, args: { to: “x” } }"), "3:28: error: a curly quote"],
  [session("- { call: t, args: &a { b: *a } }"), "3:30: error: `*a` is inside its own anchor"],
  [
    session("- { call: t, args: { a: 1, expect: deny } }"),
    "3:30: error: this `expect` is part of the call's data",
  ],
  [session("- call: t", "  result:", "    ok: true", "    expect: ask"), "6:7: error: this `expect` is part"],
  [session("- { call: t, args: *a }"), "3:22: error: no anchor `&a`"],
  [
    session("- { call: t, args: { to:ada } }"),
    "3:24: error: `to:ada` would be read as a key with no value; put a space",
  ],
  [
    session("- { call: t, args: { text: Hi, Ada } }"),
    "3:34: error: `Ada` would be read as a key with no value; put text",
  ],
  [session("- { call: t, args: { to:\u00A0ada } }"), "3:24: error: this key has a no-break space"],
  ["session:\u00A0s\nsteps: []", "1:1: error: not valid YAML: this line has a no-break space"],
  [`\`\`\`yaml\n${session("- user: a")}\`\`\``, "1:1: error: not valid YAML: remove the Markdown fence"],
  [session("- user: Note: this"), "3:11: error: not valid YAML: put text that holds `: ` in quotes"],
  [session("- call: t", "  call: u"), "4:5: error: not valid YAML: Map keys must be unique"],
  [
    `${session("- user: a")}${session("- user: b")}`,
    "4:1: error: not valid YAML: Map keys must be unique; put `---`",
  ],
  ["session: s\nsteps:\n\t- user: a", "3:1: error: not valid YAML: Tabs are not allowed"],
])("the mistake in %j is located", (text, message) => {
  let reported = "";
  try {
    parseYaml(text, "s.yaml");
  } catch (error) {
    reported = formatProblem(problemOf(error));
  }
  expect(reported).toContain(`s.yaml:${message}`);
});

test("the shipped JSON Schema takes the fixtures and refuses what the reader refuses", () => {
  const read = (file) => readFileSync(join(projectRoot, file), "utf8");
  const schema = z.fromJSONSchema(JSON.parse(read("dist/session.schema.json")));
  const accepts = (text) =>
    parseAllDocuments(text).every((document) => schema.safeParse(document.toJS()).success);
  expect(accepts(read("fixtures/approval/sessions.yaml"))).toBe(true);
  expect(accepts(read("fixtures/information-flow/sessions.yaml"))).toBe(true);
  expect(mistakes.filter(([text]) => accepts(text))).toEqual([]);
});
