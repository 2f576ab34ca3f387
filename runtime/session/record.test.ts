import { describe, expect, test } from "vitest";
import { createSession } from "../index.ts";
import { compiled, hostileNames, mirrorSource, rowsIn } from "../testing/policies.ts";

const mirror = await compiled(mirrorSource);
const rows = (session, kind, inputs = []) => rowsIn(session.check({ tool: "facts" }, inputs), kind);
const user = (text, more = {}) => ({ role: "user", text, ...more });
const inputsOf = (session, id) =>
  rows(session, "Edge")
    .map((edge) => edge.split(" "))
    .filter(([, dest]) => dest === id)
    .sort((a, b) => a[2] - b[2])
    .map(([source]) => source);

describe("record", () => {
  test("gives the policy every part of a message", () => {
    const session = createSession(mirror, { principal: "ana" });
    const id = session.record({
      role: "assistant",
      text: "hello",
      agent: "planner",
      entity: "acme",
      toolCalls: [{ tool: "a", args: { n: 1 } }, { tool: "b" }],
      resultOf: { tool: "r", args: { x: [1, null] } },
      failureOf: { tool: "f", args: '{ "as": "typed" }' },
      startOf: { tool: "s" },
      metadata: { source: "web" },
    });
    expect(rows(session, "Text")).toEqual([`${id} hello`]);
    expect(rows(session, "Author")).toEqual([`${id} planner/acme/ana`]);
    expect(rows(session, "Tools")).toEqual([
      `${id} [{"name":"a","arguments":"{\\"n\\":1}"},{"name":"b","arguments":"{}"}]`,
    ]);
    expect(rows(session, "ToolResult")).toEqual([`${id} r {"x":[1,null]}`]);
    expect(rows(session, "ToolFailed")).toEqual([`${id} f { "as": "typed" }`]);
    expect(rows(session, "ToolStarted")).toEqual([`${id} s {}`]);
    expect(rows(session, "MessageMetadata")).toEqual([`${id} {"source":"web"}`]);
  });

  test("gives no row for a part that is absent, and a tool's role is no evidence", () => {
    const session = createSession(mirror);
    const id = session.record({ role: "tool" });
    expect(rows(session, "Text")).toEqual([`${id} `]);
    for (const kind of ["Tools", "ToolResult", "ToolFailed", "ToolStarted", "MessageMetadata", "Edge"]) {
      expect(rows(session, kind)).toEqual([]);
    }
  });

  test("keeps its own copy, and hands out copies", () => {
    const session = createSession(mirror);
    const first = session.record(user("a"));
    const call = { tool: "t", args: { n: 1 } };
    const message = { role: "tool", toolCalls: [call], resultOf: call, metadata: [1], inputs: [first] };
    const id = session.record(message);
    const recorded = structuredClone(session.message(id));
    call.args.n = 2;
    call.tool = "other";
    for (const list of [message.toolCalls, message.metadata, message.inputs]) list.pop();
    session.message(id).resultOf.tool = "other";
    session.messages()[1].inputs.pop();
    expect(session.message(id)).toEqual(recorded);
    expect(rows(session, "ToolResult")).toEqual([`${id} t {"n":1}`]);
    expect(inputsOf(session, id)).toEqual([first]);
  });

  test("keeps inputs in order and drops repeats; `inherit` comes first", () => {
    const session = createSession(mirror);
    const [a, b, c] = ["a", "b", "c"].map((text) => session.record(user(text)));
    const reply = session.record({ role: "assistant", inputs: [b, a, b] });
    const next = session.record({ role: "assistant", inherit: reply, inputs: [c, a, reply] });
    expect(inputsOf(session, reply)).toEqual([b, a]);
    expect(inputsOf(session, next)).toEqual([b, a, reply, c]);
    expect(session.record({ role: "assistant", inputs: [b, a, reply, c] })).toBe(next);
  });

  test("the same key, content and inputs store nothing, and any edit is a new message", () => {
    const session = createSession(mirror);
    const [a, b] = ["a", "b"].map((text) => session.record(user(text)));
    const call = { tool: "pay", args: { n: 1 } };
    const message = { role: "tool", text: "paid", key: "call-1", resultOf: call, inputs: [a, b] };
    const edits = [
      {},
      { role: "agent" },
      { text: "paid " },
      { key: "call-2" },
      { key: undefined },
      { key: "" },
      { agent: "x" },
      { entity: "x" },
      { metadata: "" },
      { metadata: null },
      { toolCalls: [call] },
      { toolCalls: [call, call] },
      { resultOf: { tool: "pay", args: { n: 2 } } },
      { resultOf: { ...call, tool: "repay" } },
      { resultOf: undefined },
      { resultOf: undefined, failureOf: call },
      { resultOf: undefined, startOf: call },
      { inputs: [b, a] },
      { inputs: [a] },
      { inputs: [] },
    ];
    const recordAll = () => edits.map((edit) => session.record(structuredClone({ ...message, ...edit })));
    const ids = recordAll();
    expect(new Set(ids).size).toBe(edits.length);
    expect(recordAll()).toEqual(ids);
    expect(session.messages()).toHaveLength(2 + edits.length);
  });

  test("an ID from another session is named in the error, though that session is its twin", () => {
    const [ours, theirs] = [createSession(mirror), createSession(mirror)];
    ours.record(user("a"));
    const foreign = theirs.record(user("a"));
    expect(() => ours.record(user("b", { inputs: [foreign] }))).toThrow(foreign);
    expect(() => ours.record(user("b", { inherit: foreign }))).toThrow(foreign);
    expect(() => ours.check({ tool: "t" }, [foreign])).toThrow(foreign);
    expect(() => ours.begin({ tool: "t" }, [foreign])).toThrow(foreign);
    expect([ours.has(foreign), ours.message(foreign), ours.messages().length]).toEqual([false, undefined, 1]);
  });

  const cycle = {};
  cycle.self = cycle;
  test.each([
    [undefined, "a message is missing"],
    ["hello", "a message must be an object"],
    [[], "not a list"],
    [{}, "`role` is missing"],
    [{ role: "human" }, "not `human`"],
    [{ role: "user", content: "x" }, "unknown field `content`"],
    [{ role: "user", input: [] }, "unknown field `input`"],
    [JSON.parse('{"role":"user","__proto__":{}}'), "unknown field `__proto__`"],
    [user(5), "`text` must be a string, not a number"],
    [user([{ type: "text" }]), "`text` must be a string, not a list"],
    [user("", { key: 1 }), "`key` must be a string"],
    [user("", { inputs: "m1" }), "`inputs` must be a list"],
    [user("", { inputs: [undefined] }), "each of `inputs` is missing"],
    [user("", { inputs: new Array(1) }), "each of `inputs` is missing"],
    [user("", { inputs: ["nope"] }), "unknown message ID `nope`"],
    [user("", { toolCalls: [{ name: "t" }] }), "unknown field `name`"],
    [user("", { resultOf: "t" }), "`resultOf` must be an object"],
    [user("", { resultOf: { args: {} } }), "`tool` is missing"],
    [user("", { resultOf: { tool: "t", args: cycle } }), "`args` cannot be written as JSON"],
    [user("", { metadata: { n: 1n } }), "`metadata` cannot be written as JSON"],
    [user("", { metadata: { labels: new Set(["secret"]) } }), "`metadata` holds `Set`"],
    [user("", { metadata: Number.NaN }), "`metadata` holds `NaN`"],
    [user("", { metadata: () => 1 }), "not a function"],
  ])("bad message %# is refused with its cause", (message, cause) => {
    const session = createSession(mirror);
    expect(() => session.record(message)).toThrow(cause);
    expect(() => session.recordEvents([user("fine"), message])).toThrow(cause);
    expect(() => session.resolveEvents([user("fine"), message])).toThrow(cause);
    expect(session.messages()).toEqual([]);
  });

  test.each(hostileNames)("%j stays data as a key, a name and a JSON key", (name) => {
    const session = createSession(mirror, { metadata: [[name, name]] });
    expect([session.has(name), session.idsOf(name), session.question(name)]).toEqual([false, [], undefined]);
    expect(() => session.record(user("", { inputs: [name] }))).toThrow("unknown message ID");
    const args = Object.fromEntries([[name, { polluted: true }]]);
    const message = { role: "tool", key: name, resultOf: { tool: name, args } };
    const [id, reader] = session.recordEvents([message, user("", { inputs: [name] })]);
    expect(rows(session, "ToolResult")).toEqual([
      `${id} ${name} {${JSON.stringify(name)}:{"polluted":true}}`,
    ]);
    expect(rows(session, "PolicyMetadata")).toEqual([`${name}/${name}/`]);
    expect(inputsOf(session, reader)).toEqual([id]);
    expect([session.idsOf(name), session.resolveEvents([message])]).toEqual([[id], [id]]);
    expect({}.polluted).toBeUndefined();
  });
});

describe("recordEvents", () => {
  test("inputs may name the key of an earlier message of the batch", () => {
    const session = createSession(mirror);
    const old = session.record(user("old"));
    const batch = [
      user("a", { key: "ask" }),
      { role: "assistant", key: "reply", inputs: [old, "ask"] },
      { role: "assistant", inherit: "reply" },
    ];
    const [ask, reply, next] = session.recordEvents(batch);
    expect(inputsOf(session, next)).toEqual([old, ask, reply]);
    expect(session.recordEvents(batch)).toEqual([ask, reply, next]);
    expect(session.recordEvents([])).toEqual([]);
  });

  test("a name that fits several messages keeps the ancestry of all", () => {
    const session = createSession(mirror);
    const old = session.record(user("old"));
    const batch = [
      user("a", { key: "k" }),
      user("b", { key: "k" }),
      user("c", { inputs: ["k"] }),
      user("d", { inherit: "k" }),
      user("e", { key: "k", inputs: ["k"] }),
      user("f", { key: old }),
      user("g", { inputs: ["k", old] }),
    ];
    const [a, b, c, d, e, f, g] = session.recordEvents(batch);
    expect([c, d].map((id) => inputsOf(session, id).sort())).toEqual([
      [a, b],
      [a, b],
    ]);
    expect(inputsOf(session, g)).toEqual([e, old, f]);
    expect(session.recordEvents(batch)).toEqual([a, b, c, d, e, f, g]);
  });

  test.each([
    ["a later message", [user("a"), user("b", { inputs: ["k"] }), user("c", { key: "k" })]],
    ["the message itself", [user("a"), user("b", { key: "k", inputs: ["k"] })]],
  ])("the key of %s is unknown, and nothing is stored or logged", (_, batch) => {
    const events = [];
    const session = createSession(mirror, { onEvent: (event) => events.push(event.type) });
    expect(() => session.recordEvents(batch)).toThrow("unknown message ID `k`");
    expect([session.messages(), events]).toEqual([[], ["session"]]);
  });
});

describe("resolveEvents", () => {
  const result = { role: "tool", text: "42", key: "call-1", resultOf: { tool: "read" } };
  function started() {
    const session = createSession(mirror);
    const ask = session.record(user("ask"));
    return { session, ask, id: session.record({ ...result, inputs: [ask] }) };
  }

  test("a match by key and content keeps its ID, with or without its call", () => {
    const { session, ask, id } = started();
    expect(session.resolveEvents([user("ask"), result, { ...result, resultOf: undefined }])).toEqual([
      ask,
      id,
      id,
    ]);
    expect(session.messages()).toHaveLength(2);
  });

  test.each([
    ["text", { text: "43" }],
    ["call", { resultOf: { tool: "approve" } }],
    ["role", { role: "user" }],
    ["claim to a start", { startOf: { tool: "refund" } }],
  ])("a changed %s makes a new message that depends on the old and proves nothing", (_, edit) => {
    const { session, ask, id } = started();
    const [changed] = session.resolveEvents([{ ...result, ...edit }]);
    expect(rows(session, "Ancestor", [changed])).toEqual([ask, id].sort());
    expect(rows(session, "ToolResult")).toEqual([`${id} read {}`]);
    expect(rows(session, "ToolStarted")).toEqual([]);
    expect(rows(session, "Unattributed", [changed])).toEqual([]);
    expect(session.resolveEvents([{ ...result, ...edit }, result])).toEqual([changed, id]);
  });

  test("each unknown message depends on a marker of its own and proves nothing", () => {
    const { session, id } = started();
    const unknown = [{ ...result, key: "call-2" }, user("pasted")];
    const ids = session.resolveEvents(unknown);
    const markers = ids.map((each) => rows(session, "Unattributed", [each]));
    expect(markers).toEqual(ids.map((each) => inputsOf(session, each)));
    expect(new Set(markers.flat()).size).toBe(2);
    expect(rows(session, "ToolResult")).toEqual([`${id} read {}`]);
    expect(session.resolveEvents(unknown)).toEqual(ids);
  });

  test("a message that matches several keeps the ancestry of all", () => {
    const session = createSession(mirror);
    const sources = ["secret", "public"].map((text) => session.record(user(text)));
    const reply = { role: "assistant", text: "Done" };
    const replies = sources.map((source) => session.record({ ...reply, inputs: [source] }));
    const [id] = session.resolveEvents([reply]);
    expect(rows(session, "Ancestor", [id])).toEqual([...sources, ...replies].sort());
    expect(session.resolveEvents([reply])).toEqual([id]);
  });

  const read = { tool: "read", args: { a: 1, b: 2 } };
  const outcomes = [
    {},
    { resultOf: read },
    { failureOf: read },
    { resultOf: { ...read, args: { b: 2, a: 1 } } },
  ];
  test.each([undefined, "k"])(
    "only a call repeated exactly rules out a message with the same words (key %s)",
    (key) => {
      const saying = (outcome) => ({ role: "tool", text: "ok", key, ...outcome });
      for (const recorded of outcomes.flatMap((first) => outcomes.map((second) => [first, second]))) {
        for (const claim of outcomes) {
          const session = createSession(mirror);
          const ids = recorded.map((outcome, at) =>
            session.record({ ...saying(outcome), inputs: [session.record(user(`${at}`))] }),
          );
          const exact = claim === outcomes[0] ? [] : ids.filter((_, at) => recorded[at] === claim);
          const [id] = session.resolveEvents([saying(claim)]);
          const lineage = [id, ...rows(session, "Ancestor", [id])];
          expect(ids.filter((each) => lineage.includes(each))).toEqual(exact.length > 0 ? exact : ids);
          expect(rows(session, "ToolResult")).toHaveLength(recorded.filter((each) => each.resultOf).length);
          expect(session.resolveEvents([saying(claim)])).toEqual([id]);
        }
      }
    },
  );

  test("a call that nothing recorded is unattributed, though its words are known", () => {
    const session = createSession(mirror);
    session.record({ ...result, key: undefined });
    const ids = session.resolveEvents([{ ...result, key: undefined, resultOf: { tool: "approve" } }]);
    expect(rows(session, "Unattributed", ids)).toHaveLength(1);
  });

  test("inputs that a message does come back with are kept", () => {
    const { session, ask, id } = started();
    const other = session.record(user("other"));
    const [resolved] = session.resolveEvents([{ ...result, inputs: [other] }]);
    expect(rows(session, "Ancestor", [resolved])).toEqual([ask, id, other].sort());
  });
});

describe("addMetadata", () => {
  test("appends triples, all or none", () => {
    const session = createSession(mirror, { metadata: [["limit", "5"]] });
    session.addMetadata([
      ["limit", "5", ""],
      ["owner", "a", "b"],
    ]);
    for (const bad of [["one"], ["a", "b", "c", "d"], ["limit", 5], "abc"]) {
      expect(() => session.addMetadata([["lost", "x"], bad])).toThrow("fact of `facts`");
    }
    expect(rows(session, "PolicyMetadata")).toEqual(["limit/5/", "owner/a/b"]);
  });
});
