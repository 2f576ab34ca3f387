import { describe, expect, test } from "vitest";
import { urlHost } from "../../stdlib/functors/hosts.ts";
import { createSession, replay } from "../index.ts";
import { deskSource, publish, refund, secret, wire } from "../testing/desk.ts";
import { compiled, messagesOf, mirrorSource, rowsIn } from "../testing/policies.ts";

const mirror = await compiled(mirrorSource);
const desk = await compiled(deskSource);
const facts = { tool: "facts" };
const kindsOf = ({ verdict, reasons }) => [verdict, ...reasons.map(({ kind }) => kind)];

describe("createSession", () => {
  test("gives the policy the identity; the principal is `local` unless given", () => {
    const identity = (options) => {
      const decision = createSession(mirror, options).check(facts, []);
      return ["Principal", "Role", "Entity", "Tenant"].map((kind) => rowsIn(decision, kind));
    };
    expect(identity()).toEqual([["local"], [], [], []]);
    expect(identity({ principal: "ana", roles: ["a", "b", "a"], entity: "e", tenant: "t" })).toEqual([
      ["ana"],
      ["ana a", "ana b"],
      ["e"],
      ["t"],
    ]);
  });

  test("with no principal, everything is denied", () => {
    const session = createSession(mirror, { principal: null });
    expect(kindsOf(session.check({ tool: "t" }, []))).toEqual(["deny", "anonymous"]);
  });

  test("a missing functor fails here, and one that is given is called", async () => {
    const policy = await compiled(`
      .functor valueOf(tool: symbol): number
      IsAuthorized(i) :- Actions(i, $CallTool(tool, _)), @valueOf(tool) = 2.`);
    expect(() => createSession(policy)).toThrow("needs the functor `valueOf`");
    const session = createSession(policy, { functors: { valueOf: (tool) => tool.length } });
    expect(session.checkAll([{ tool: "ab" }, { tool: "abc" }], []).map(kindsOf)).toEqual([
      ["allow"],
      ["deny", "unlisted"],
    ]);
  });

  test.each([
    [{ role: ["admin"] }, "unknown field `role`"],
    [{ roles: "admin" }, "`roles` must be a list"],
    [{ principal: "" }, "`principal` is empty"],
    [{ principal: 7 }, "`principal` must be a string"],
    [{ metadata: { a: "b" } }, "`metadata` must be a list"],
    [{ limits: { work: Number.NaN } }, "`limits.work` must be a number above 0"],
    [{ limits: { steps: 1 } }, "unknown field `steps`"],
    [{ onEvent: true }, "`onEvent` must be a function"],
  ])("refuses the options %j", (options, cause) => {
    expect(() => createSession(mirror, options)).toThrow(cause);
  });

  test.each([undefined, "policy.dl", { default: mirror }])("refuses what is no policy (%#)", (policy) => {
    expect(() => createSession(policy)).toThrow("not a policy");
  });
});

describe("check", () => {
  test("denies what descends from a secret, with the rule's place, until metadata lifts it", () => {
    const session = createSession(desk);
    const read = session.record(secret);
    const draft = session.record({ role: "assistant", inputs: [read] });
    const other = session.record({ role: "user" });
    expect(session.check(publish, [draft])).toEqual({
      verdict: "deny",
      reasons: [
        {
          kind: "block",
          message: "This draws on a secret",
          suggestion: "Write it again from public sources",
          rule: { file: "policy.dl", line: 6 },
        },
      ],
      transforms: [],
    });
    expect(session.check(publish, [other])).toEqual({ verdict: "allow", reasons: [], transforms: [] });
    session.addMetadata([["declassified", read]]);
    expect(session.check(publish, [draft]).verdict).toBe("allow");
  });

  test("changes no fact, and a caller may change its decision", () => {
    const session = createSession(desk);
    for (let round = 0; round < 2; round++) {
      const decisions = session.checkAll([refund("1"), wire], []);
      expect(decisions.map(kindsOf)).toEqual([["allow"], ["ask", "ask"]]);
      for (const { reasons } of decisions) reasons.push({ kind: "block" });
    }
    expect([session.messages(), session.openQuestions()]).toEqual([[], []]);
  });

  test("a batch is one request, with each kind of action and its own metadata", () => {
    const session = createSession(mirror);
    const id = session.record({ role: "user" });
    const [decision, ...others] = session.checkAll(
      [
        facts,
        { tool: "t", args: '{ "a": 1 }', metadata: [["spent", "5"]] },
        { url: "https://a.example/x", body: { b: 1 }, headers: { h: "v" } },
        { url: "a.example" },
        { send: { role: "assistant", text: "hi" }, metadata: [["to", "a", "b"]] },
      ],
      [id, id],
    );
    expect(others.map(kindsOf)).toEqual([["allow"], ["allow"], ["allow"], ["allow"]]);
    expect(rowsIn(decision, "Call")).toEqual(["facts {}", 't { "a": 1 }']);
    expect(rowsIn(decision, "Request")).toEqual(["a.example  ", 'https://a.example/x {"b":1} {"h":"v"}']);
    expect(rowsIn(decision, "Send")).toEqual(["hi [] local"]);
    expect(rowsIn(decision, "ActionMetadata")).toEqual(["1 spent/5/", "4 to/a/b"]);
    expect([rowsIn(decision, "Current"), rowsIn(decision, "Ancestor")]).toEqual([[id], []]);
    expect(rowsIn(session.check(facts, []), "ActionMetadata")).toEqual([]);
    expect(session.checkAll([], [])).toEqual([]);
  });

  test.each(["check", "begin"])("%s requires its inputs", (method) => {
    const session = createSession(mirror);
    expect(() => session[method]({ tool: "t" })).toThrow("`inputs` is missing");
    expect(() => session[method]({ tool: "t" }, session.record(secret))).toThrow("must be a list");
  });

  const cycle = {};
  cycle.self = cycle;
  const call = (args) => ({ tool: "t", args });
  test.each([
    [call('{"a":'), "not a JSON object"],
    [call(JSON.stringify('{"a":1}')), "not a JSON object"],
    [call(""), "not a JSON object"],
    [call("[]"), "not a JSON object"],
    [call([{}]), "not a JSON object"],
    [call(null), "not a JSON object"],
    [call(5), "not a JSON object"],
    [call(new Date(0)), "not a JSON object"],
    [call(cycle), "cannot be written as JSON"],
    [call({ amount: 1n }), "cannot be written as JSON"],
    [call({ amount: Number.POSITIVE_INFINITY }), "`Infinity`, which JSON cannot express"],
    [call({ to: new Set(["a"]) }), "`Set`, which JSON cannot express"],
    [call(Promise.resolve({})), "`Promise`, which JSON cannot express"],
    [{ url: "/path" }, "has no host"],
    [{ url: "" }, "has no host"],
    [{ url: "file:///etc/passwd" }, "has no host"],
    [{ url: "https://a.example", headers: new Headers({ a: "b" }) }, "`Headers`, which JSON cannot"],
    [{ url: "https://a.example", body: Buffer.from("secret") }, "`body` holds bytes"],
    [{ tool: "t", arguments: {} }, "unknown field `arguments`"],
    [{ tool: "t", url: "https://a.example" }, "unknown field `url`"],
    [{ tool: "t", metadata: [["spent", 5]] }, "must be a string"],
    [{ send: { text: "hi" } }, "`role` is missing"],
    [{ name: "t" }, "must have `tool`, `url` or `send`"],
    [null, "must be an object"],
    [undefined, "an action is missing"],
  ])("malformed action %# is denied as an error, alone in its batch", (action, cause) => {
    const session = createSession(mirror);
    const [before, decision, after] = session.checkAll([{ tool: "t" }, action, facts], []);
    expect([kindsOf(before), kindsOf(decision)]).toEqual([["allow"], ["deny", "error"]]);
    expect(messagesOf(decision)[0]).toContain(cause);
    expect(rowsIn(after, "Call")).toEqual(["facts {}", "t {}"]);
    expect(session.begin(action, [])).toEqual(decision);
    expect(session.messages()).toEqual([]);
  });

  test("a URL is refused exactly when `@url_host` finds no host", () => {
    const session = createSession(mirror);
    const starts = ["", " ", "/", "//", "http:", "HTTPS://", "file://", "x+y://", "mailto:", "data:", "\t/"];
    const rests = ["", ".", "..", "a.example", "a:80", "u@a", "[::1]", "[", "/a", "?a", "a b", "%2e", "。"];
    for (const url of starts.flatMap((start) => rests.map((rest) => start + rest))) {
      expect([url, session.check({ url }, []).verdict]).toEqual([url, urlHost(url) ? "allow" : "deny"]);
    }
  });

  test("what a message to send names is current too, unless the inputs descend from it", () => {
    const events = [];
    const session = createSession(mirror, { onEvent: (event) => events.push(event) });
    const [a, b, c] = ["a", "b", "c"].map((text) => session.record({ role: "user", text }));
    const reply = session.record({ role: "assistant", inputs: [a] });
    const send = { send: { role: "assistant", inherit: b, inputs: [a, c, reply] } };
    const [decision] = session.checkAll([facts, send], [reply]);
    expect(rowsIn(decision, "Current")).toEqual([b, c, reply]);
    const written = { type: "check", actions: [facts, send], inputs: [reply] };
    expect([...replay(mirror, [...events, written])].map((check) => check.decision)).toEqual([
      decision,
      decision,
    ]);
    expect(session.message(session.begin(send, [reply]).id).inputs).toEqual([reply, b, c]);
    expect(() => session.check({ send: { role: "user", inputs: ["nope"] } }, [])).toThrow("`nope`");
  });

  test("`identify` replaces the roles, for more identities than are kept ready", () => {
    const session = createSession(desk, { roles: ["manager"] });
    const close = () => session.check({ tool: "close_account" }, []).verdict;
    expect(close()).toBe("allow");
    for (let turn = 0; turn < 24; turn++) {
      const isManager = turn % 2 === 1;
      session.identify({ roles: [`team ${turn % 6}`, ...(isManager ? ["manager"] : [])] });
      expect(close()).toBe(isManager ? "allow" : "deny");
    }
    expect(() => session.identify({ principal: "root" })).toThrow("unknown field `principal`");
  });
});

describe("begin", () => {
  test("records a start on its inputs on allow, and nothing on deny", () => {
    const session = createSession(desk);
    const ask = session.record({ role: "user" });
    const { verdict, id } = session.begin(refund("7"), [ask], "call-1");
    expect(verdict).toBe("allow");
    expect(session.message(id)).toEqual({
      id,
      role: "agent",
      key: "call-1",
      startOf: { tool: "refund", args: '{"order":"7"}' },
      inputs: [ask],
    });
    const again = session.begin(refund("7"), [], "call-2");
    expect([again.verdict, again.id, session.messages().length]).toEqual(["deny", undefined, 2]);
  });

  test("every start is new, even under one key, so that a budget counts each", () => {
    const session = createSession(mirror);
    const ids = [undefined, undefined, "k", "k"].map((key) => session.begin({ tool: "pay" }, [], key).id);
    expect(rowsIn(session.check(facts, []), "ToolStarted")).toEqual(ids.map((id) => `${id} pay {}`).sort());
    expect(new Set(ids).size).toBe(4);
  });

  test("a request and a send start under the names of their kinds", () => {
    const session = createSession(mirror);
    const startOf = (action) => session.message(session.begin(action, []).id).startOf;
    expect(startOf({ url: "a.example" })).toEqual({ tool: "HTTPRequest", args: '{"url":"a.example"}' });
    expect(startOf({ send: { role: "user" } })).toEqual({ tool: "SendAttempt", args: '{"role":"user"}' });
  });
});

describe("answer", () => {
  function asked(key) {
    const session = createSession(desk);
    const inputs = ["a", "b"].map((text) => session.record({ role: "user", text }));
    const { verdict, id } = session.begin(wire, inputs, key);
    expect(verdict).toBe("ask");
    return { session, inputs, id, approve: () => session.answer(id, { approved: true, by: "bo" }) };
  }

  test("an ask opens one question, however often it is tried, and starts nothing", () => {
    const { session, inputs, id } = asked();
    expect(session.begin(wire, inputs).id).toBe(id);
    expect(session.openQuestions()).toEqual([
      {
        id,
        action: { tool: "wire", args: JSON.stringify(wire.args) },
        inputs,
        reasons: ["A wire needs a second pair of eyes"],
      },
    ]);
    expect(session.messages()).toHaveLength(2);
  });

  test("an approval lets one `begin` through, and answering again does not renew it", () => {
    const { session, inputs, id, approve } = asked();
    approve();
    expect(session.openQuestions()).toEqual([]);
    expect(session.check(wire, inputs).verdict).toBe("ask");
    const started = session.begin(wire, inputs);
    expect(started.verdict).toBe("allow");
    expect(session.question(id)).toMatchObject({ answer: { approved: true, by: "bo" }, start: started.id });
    approve();
    const next = session.begin(wire, inputs);
    expect([next.verdict, next.id === id]).toEqual(["ask", false]);
  });

  test("an approval covers only that action on those inputs, in any order", () => {
    const { session, inputs, approve } = asked();
    approve();
    expect(session.begin({ ...wire, args: { to: "ana", cents: 101 } }, inputs).verdict).toBe("ask");
    expect(session.begin({ ...wire, args: '{"to":"ana","cents":9,"cents":100}' }, inputs).verdict).toBe(
      "ask",
    );
    expect(session.begin(wire, inputs.slice(1)).verdict).toBe("ask");
    const reordered = { tool: "wire", args: { cents: 100, to: "ana" }, metadata: [["now", "later"]] };
    expect(session.begin(reordered, inputs.toReversed()).verdict).toBe("allow");
  });

  test("an approval does not beat a deny", () => {
    const { session, inputs, approve } = asked();
    approve();
    session.addMetadata([["account", "frozen"]]);
    expect(session.begin(wire, inputs).verdict).toBe("deny");
  });

  test("a new reason to ask needs a new approval", () => {
    const { session, inputs, id, approve } = asked();
    approve();
    session.addMetadata([["account", "review"]]);
    const next = session.begin(wire, inputs);
    expect([next.verdict, next.id === id]).toEqual(["ask", false]);
    session.answer(next.id, { approved: true });
    expect([1, 2].map(() => session.begin(wire, inputs).verdict)).toEqual(["allow", "ask"]);
  });

  test("of two equal calls, the refused one does not take the other's approval", () => {
    const { session, inputs, approve } = asked("call-1");
    session.answer(session.begin(wire, inputs, "call-2").id, { approved: false });
    approve();
    expect(session.begin(wire, inputs, "call-2").verdict).toBe("ask");
    expect(session.begin(wire, inputs, "call-1").verdict).toBe("allow");
  });

  test("a refusal stands, and a bad answer settles nothing", () => {
    const { session, inputs, id, approve } = asked();
    expect(() => session.answer(id, { approved: "false" })).toThrow("`approved` must be true or false");
    expect(() => session.answer(id, true)).toThrow("must be an object");
    expect(() => session.answer("__proto__", { approved: true })).toThrow("unknown question `__proto__`");
    expect(() => asked().session.answer(id, { approved: true })).toThrow(id);
    session.answer(id, { approved: false });
    expect(approve).toThrow("has already been refused");
    expect(session.begin(wire, inputs).verdict).toBe("ask");
  });
});
