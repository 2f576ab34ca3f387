// Fields, order, time and required facts, through both evaluators.
import { describe, expect, test } from "vitest";
import { createSession, replay } from "../runtime/index.ts";
import { analyse } from "./check/index.ts";
import { checksAmong } from "./interpreter/check-facts.ts";
import { Interpreter } from "./interpreter/interpreter.ts";
import { instantiate } from "./load.ts";
import { analysed } from "./testing/analysed.ts";

const allow = "IsAuthorized(idx) :- Actions(idx, _).\n";
const onCall = (body, message = "no") =>
  `// @deny_message: ${message}\nUnauthorized(idx) :- Actions(idx, $CallTool("t", args)), ${body}.\n`;

/** The verdict, or else the reasons, with `!` before an error. Both evaluators must agree on it. */
async function judge(source) {
  const program = analysed(source);
  const policy = await instantiate(program);
  const interpreter = new Interpreter(program);
  const summary = ({ verdict, reasons }) =>
    reasons
      .map(({ kind, message }) => (kind === "error" ? `! ${message.replace(/^.*?: /, "")}` : message))
      .join("; ") || verdict;
  return (args, { messages = [], ...action } = {}) => {
    const recorded = messages.map((message, at) => ({ type: "message", id: `m${at}`, ...message }));
    const check = {
      type: "check",
      action: { tool: "t", args, ...action },
      inputs: recorded.map(({ id }) => id),
    };
    const events = [{ type: "session" }, ...recorded, check];
    const [
      {
        decisions: [decision],
      },
    ] = replay(policy, events);
    const [{ checkFacts }] = checksAmong(events);
    expect(interpreter.decide(interpreter.modelOf(checkFacts))[0].verdict).toBe(decision.verdict);
    return summary(decision);
  };
}

const user = (text) => ({ role: "user", text });
const result = (tool, args, text) => ({
  role: "tool",
  resultOf: { tool, args },
  text: typeof text === "string" ? text : JSON.stringify(text),
});
const codes = (source) => analyse(allow + source).diagnostics.map(({ code }) => code);

test.each([
  ['args.id = "17"', { id: 17 }, "no"],
  ['(args.to[_] = "a"; args.to[_] = "b")', { to: ["b", "c"] }, "no"],
  ['args.to[_] = "a", args.to[_] = "b"', { to: ["b", "a"] }, "no"],
  ["args.to[i] = args.to[j], i != j", { to: ["a", "b", "b"] }, "no"],
  ["x = range(0, args.n), y = range(0, args.n), x = y + 1", { n: 3 }, "no"],
  ["args.force = true", { force: true }, "no"],
  ["true = args.force", { force: "true" }, "no"],
  ["args.force != false", { force: false }, "allow"],
  ['args.a = "{\\"b\\":[1]}"', '{"a": { "b": [1.0] }}', "no"],
  ['args["reply-to"].type = "x"', { "reply-to": { type: "x" } }, "no"],
  ['args.inner.to = "x"', { inner: '{"to":"x"}' }, "no"],
  ['args.table[args.key] = "x"', { key: "k", table: { k: "x" } }, "no"],
  ['args.constructor = "x"', {}, "! the field `constructor` is missing"],
  ["args.a = args.b", {}, "! the field `a` is missing"],
  ["args.a = args.b", { a: null, b: null }, "! the field `a` is missing"],
  ["args.a = args.b", '{"a":12345678901234567891,"b":12345678901234567892}', "allow"],
  ["args.a = args.b", '{"a":12345678901234567891,"b":"12345678901234567891"}', "no"],
  ["args.a = args.b", '{"a":[12345678901234567891],"b":[12345678901234567892]}', "allow"],
  ['args.a.b = "x"', { a: "prose" }, "! the field `a.b` is read from text that is not JSON"],
  ["args.n > 100", { n: 100.5 }, "no"],
  ["args.n > 100", { n: "99.99" }, "allow"],
  ...["", " 5", "0x10", "1,000", "1e3", "Infinity"].map((n) => [
    "args.n > 100",
    { n },
    `! the field \`n\` is the text "${n}", where a number is needed`,
  ]),
  [
    "args.a < args.a",
    { a: "2026-01-02" },
    '! the field `a` is the text "2026-01-02", where a number is needed; compare dates with `@time`',
  ],
  ["args.n > 100", { n: true }, "! the field `n` is true, where a number is needed"],
  ["args.n > 100", { n: [500] }, "! the field `n` is a list, where a number is needed"],
  ["args.a > args.b", { a: 1000, b: "500" }, "no"],
  ["a = args.a, b = args.b, a > b", { a: 1000, b: 500 }, "no"],
  ["args.a + args.b = 3", { a: 1, b: 2 }, "no"],
  ["args.n / 2 > 0", { n: 1 }, "no"],
  ["args.n > strlen(args)", { n: 100.5 }, "! the field `n` is 100.5, where a whole number is needed"],
  ["args.n > idx", { n: -1 }, "! the field `n` is -1, which is out of range"],
  ["@decimal(args.n, 2) = 330", { n: 3.3000000000000003 }, "no"],
  ["@decimal(args.n, 2) = 101", { n: "1.005" }, "no"],
  ["@decimal(args.n, 2) = -101", { n: -1.005 }, "no"],
  ['@decimal(cat(args.n, "9"), 2) = 1999', { n: "19.9" }, "no"],
  ["@decimal(strlen(args.n), 1) = 20", { n: "ab" }, "no"],
  ["@decimal(args.n, 2) > 0", { n: 1e300 }, "! `@decimal(1e+300, 2)` is out of range"],
  ["args.n > 1, has(args.n)", { n: null }, "allow"],
  ["!has(args.a.b)", { a: "prose" }, "no"],
  ["has(args.text.to[_])", { text: "prose" }, "allow"],
  ['args.to[_] = "b"', { to: ["a", "b"] }, "no"],
  ['args.to[_] = "b"', { to: "b" }, "no"],
  ['args.to[_] != "b"', { to: null }, "allow"],
  ['args.to[0] = "b"', { to: "b" }, "no"],
  ['args.to[1] = "b"', { to: ["b"] }, "! the field `to[1]` is missing"],
  ["args.to[_] = args.cc[_]", { to: ["a", "b"], cc: ["b", "c"] }, "no"],
  ["args.to[i] = args.cc[i]", { to: ["a", "b"], cc: ["b", "c"] }, "allow"],
  ["args.to[i] = args.to[j], i < j", { to: ["a", "b", "a"] }, "no"],
  ['key = args.ids[i], args.table[key] = "x"', { ids: ["k"], table: { k: "x" } }, "no"],
  ['args.a[_].b[_] = "2"', { a: [{ b: 1 }, {}, { b: [3, 2] }] }, "no"],
  ["2 = count : { x = args.to[_] }", { to: ["a", "a"] }, "no"],
  ["10 = sum args.items[_].price : { Actions(idx, _) }", { items: [{ price: 5 }, { price: 5 }] }, "no"],
  [
    "12 = sum c : { c = args.items[i].n * args.items[i].p }",
    {
      items: [
        { n: 2, p: 3 },
        { n: 2, p: 3 },
      ],
    },
    "no",
  ],
  ["sum c : { c = args.items[_].p } > 9", { items: [{ p: 1 }, {}] }, "! the field `items[1].p` is missing"],
  ['@yaml(args.text).paid[0] = "2026-01-02"', { text: "paid:\n  - 2026-01-02" }, "no"],
  ['@each_match("#(\\\\d+)", args.text) = "7"', { text: "#1 and #7" }, "no"],
  ["@time(args.day) = 86400", { day: "1970-01-02" }, "no"],
])("%s on %j gives %s", async (body, args, outcome) => {
  expect((await judge(allow + onCall(body)))(args)).toBe(outcome);
});

test.each([
  ["!Current(args.to[_])", "elements_negated"],
  ["!Current(args.to[i]), i < 3", "elements_negated"],
  ['!(args.to[_] = "a")', "elements_negated"],
  ["!has(args.to[_])", "elements_negated"],
  ["has(args)", "presence_misapplied"],
  ["SentMessage(_, m), has(m.agent)", "presence_misapplied"],
  ['args.amount > "100"', "field_ordered_as_text"],
  ["idx.name = args", "type_mismatch"],
  ["args.to != null", "variable_unbound"],
])("%s is refused", (body, code) => expect(codes(onCall(body))).toEqual([code]));

test("no new name is reserved", async () => {
  const own = `#include <sasy/confirm.dl>
    has("a"). Now("b"). Before("c"). MessagePlace("d"). Context_LastUser("e"). Confirm_Required("t").
    .functor time(n: number): number`;
  const body = 'has("a"), Now("b"), Before("c"), MessagePlace("d"), Context_LastUser("e"), args != ""';
  const decide = await judge(`${own}\n${allow}${onCall(body)}`);
  expect(decide({}, { messages: [user("yes")] })).toBe("no");
});

test("a dot after a call or a record still ends a rule", () => {
  const source =
    '.type P = [a: number]\nA(x) :- x = @str_len("").B(p) :- p = as([1], P).B(p) :- p = [2].B([3]).\n.output A, B';
  expect(analyse(source, { prelude: false }).diagnostics).toEqual([]);
});

describe("a message", () => {
  test.each([
    ["{args.n} and {n}", "n = args.n + 1", { n: 1 }, "1 and 2"],
    ['{args.to[i]} {args["a b"]} {args.to[0]}', 'args.to[i] = "y"', { to: ["x", "y"], "a b": 1 }, "y 1 x"],
    ["{other} {args.} {} {{args.n}} { args.n }", "true", { n: 1 }, "{other} {args.} {} {1} { args.n }"],
    ["{args.none}", "true", {}, "(missing)"],
    ["{args.text}", "true", { text: "a\u202e\nb" }, "a\\u{202E}\\nb"],
    ["{args.text}", "true", { text: "😀".repeat(500) }, `${"😀".repeat(120)}…`],
    [
      "{m.agent}: {m.contents.n}",
      'm = as(["{\\"n\\":1}", "", "bot", $UserRole, "", ""], Message)',
      {},
      "bot: 1",
    ],
  ])("%s shows its values", async (message, body, args, shown) => {
    expect((await judge(allow + onCall(body, message)))(args)).toBe(shown);
  });

  test("of an allow rule shows the call's arguments", async () => {
    const decide = await judge(`// @deny_message: {args.n} is over {limit}
      IsAuthorized(idx) :- Actions(idx, $CallTool(_, args)), limit = 5, args.n <= limit.`);
    expect([decide({ n: 5 }), decide({ n: 6 })]).toEqual(["allow", "6 is over {limit}"]);
  });
});

describe("@requires", () => {
  const over = 'ActionMetadata(idx, "today", n, _), to_number(n) >= 3';
  const missing = "! the action came without the fact `today`";

  test.each([
    `Unauthorized(idx) :- Actions(idx, $CallTool("t", args)), args.n > 9, ${over}, !HasRole("admin").`,
    `Unauthorized(idx) :- Actions(idx, a), IsTool(a, tool), Limited(tool), a = $CallTool(_, args), args.n > 9, ${over}.\nLimited("t").`,
    `Unauthorized(idx) :- Over(idx, n), n >= 3.
     Over(idx, to_number(n)) :- Actions(idx, $CallTool("t", args)), args.n > 9, ActionMetadata(idx, "today", n, _).`,
  ])("asks for the fact only of the actions that %s is about", async (rule) => {
    const decide = await judge(`${allow}// @requires: today\n${rule}`);
    expect(decide({ n: 10 }, { metadata: [["Today", "1"]] })).toBe(missing);
    expect(decide({ n: 10 }, { metadata: [["today", "2"]] })).toBe("allow");
    expect(decide({ n: 10 }, { metadata: [["today", "3"]] })).toBe("Action is denylisted");
    expect([decide({ n: 9 }), decide({}, { tool: "other" })]).toEqual(["allow", "allow"]);
  });

  test("takes several names, and holds on an allow rule", async () => {
    const decide = await judge(`// @requires: today, tier\n${allow}`);
    expect(decide({}, { metadata: [["tier", "a"]] })).toBe(missing);
  });

  test("with a sentence is prose", async () => {
    const rule = `// @requires: the consent of a manager\n${onCall("has(args.n)")}`;
    expect([codes(rule), (await judge(allow + rule))({})]).toEqual([["annotation_malformed"], "allow"]);
  });

  test("a fact that no rule reads gets one warning, with the nearest name", async () => {
    const warnings = [];
    const policy = await instantiate(
      analysed(allow + onCall('args != "", ActionMetadata(idx, "refunds_today", "3", _)')),
    );
    const session = createSession(policy, { onWarning: (warning) => warnings.push(warning) });
    for (const _ of [1, 2]) session.check({ tool: "t", metadata: [["refundsToday", "3"]] }, []);
    expect(JSON.stringify(warnings)).toMatch(/refundsToday.*refunds_today/);
    expect(warnings).toHaveLength(1);
  });
});

describe("a business rule in its plain words", () => {
  const context = `#include <sasy/context.dl>\n${allow}`;

  test("a look-up of one customer is no evidence for another", async () => {
    const decide = await judge(
      `${context}Seen(args.name) :- Context_Result(_, "read", args).\n${onCall("!Seen(args.customer)")}`,
    );
    const messages = [result("read", { name: 1 }, "")];
    expect([1, "1", 2].map((customer) => decide({ customer }, { messages }))).toEqual([
      "allow",
      "allow",
      "no",
    ]);
  });

  test.each([
    'Agreed() :- Context_LastUser(id), SentMessage(id, m), m.contents = "yes".',
    `Said(id, m.contents) :- Context_Message(id), SentMessage(id, m), m.agent_role = $UserRole.
     Superseded(id) :- Said(id, _), Said(later, _), Before(id, later).
     Agreed() :- Said(id, "yes"), !Superseded(id).`,
  ])("a later no takes back a yes under %s", async (rules) => {
    const decide = await judge(`${context}${rules}\n${onCall('args != "", !Agreed()')}`);
    const after = (...texts) => decide({}, { messages: texts.map(user) });
    expect([after(), after("no", "yes"), after("yes", "No. Do not send.")]).toEqual(["no", "allow", "no"]);
  });

  test("an address is given only as a whole", async () => {
    const decide = await judge(
      context + onCall("Context_LastUser(id), SentMessage(id, m), @mentions(m.contents, args.to) = 0"),
    );
    const messages = [user("Write to joana@x.com.")];
    expect(["joana@x.com", "ana@x.com"].map((to) => decide({ to }, { messages }))).toEqual(["allow", "no"]);
  });

  test("the time is the action's, or else the clock's", async () => {
    const decide = await judge(allow + onCall("Now(now), now > @time(args.until)"));
    const args = { until: "2020-01-01" };
    expect([decide(args, { at: "2020-01-01T01:00:00+01:00" }), decide(args)]).toEqual(["allow", "no"]);
  });
});
