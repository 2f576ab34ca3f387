import { describe, expect, test } from "vitest";
import type { SessionEvent } from "../../runtime/log/events.ts";
import { analysed } from "../testing/analysed.ts";
import { check, header, result, said } from "../testing/events.ts";
import { type CheckOptions, explainCheck } from "./check.ts";
import { formatExplanation } from "./format.ts";
import { type Expected, shortExplanation } from "./short.ts";

const leak = `IsAuthorized(idx) :- Actions(idx, _).
Tainted() :- CurrentDepends(id), ToolResult(id, "open_vault", _).
// @deny_message: Vault data may not leave
Unauthorized(idx) :-
    Actions(idx, $CallTool("post", args)), // only posts
    @json_get_str(args, "destination") = "external",
    Tainted().
`;

const refunds = `Refund(idx, @json_get_str(args, "order"), @json_get_int(args, "cents")) :-
    Actions(idx, $CallTool("refund", args)).
Seen(id) :- Current(id); CurrentDepends(id).
Granted(order, cents) :-
    Seen(id), ToolResult(id, "grant", args),
    order = @json_get_str(args, "order"), cents = @json_get_int(args, "cents").
Done(order) :- Seen(id), ToolResult(id, "refund", args), order = @json_get_str(args, "order").
IsAuthorized(idx) :- Actions(idx, a), IsTool(a, "grant").
IsAuthorized(idx) :- Refund(idx, order, cents), Granted(order, cents), !Done(order).
`;

const history = [
  said("m1", "Go"),
  said("m2", "", "m1"),
  result("m3", "open_vault", {}, "m2"),
  said("m4", "Here", "m3"),
  said("m5", "Sending", "m4"),
];
const post = (destination: string, input: string) => check("post", { destination }, input);

function explained(source: string, events: SessionEvent[], options?: CheckOptions) {
  return explainCheck(analysed(source), [header, ...events], options);
}

function short(source: string, events: SessionEvent[], expected?: Expected) {
  return shortExplanation(explained(source, events), 0, expected).join("\n");
}

describe("a rule that fired", () => {
  test("is proved in its author's words, down to the messages", () => {
    expect(formatExplanation(explained(leak, [...history, post("external", "m5")]))).toMatchInlineSnapshot(`
      "deny: post {"destination":"external"}

      Blocks: Vault data may not leave
        policy.dl:4  Unauthorized(idx) :-
          Actions(idx, $CallTool("post", args))
          @json_get_str(args, "destination") = "external"
          Tainted()
            policy.dl:2  Tainted() :-
              CurrentDepends(id)  // id = "m3"
              ToolResult(id, "open_vault", _)
        path: m3 -> m4 -> m5 -> this call

      Allows
        policy.dl:1  IsAuthorized(idx) :-
          Actions(idx, _)

      Messages
        m3  tool       result of open_vault {}
        m4  assistant  "Here"
        m5  assistant  "Sending""
    `);
  });

  test("is plain data", () => {
    const explanation = explained(leak, [...history, post("external", "m5")]);
    expect(JSON.parse(JSON.stringify(explanation))).toStrictEqual(explanation);
    expect(explanation.actions[0]?.findings[1]).toMatchObject({
      effect: "block",
      rule: { file: "policy.dl", line: 4 },
      paths: [{ messages: ["m3", "m4", "m5"], reachesAction: true }],
    });
  });

  const flow = `IsAuthorized(idx) :- Actions(idx, _).
    Level(id, 2) :- ToolResult(id, "open_vault", _).
    Level(d, n) :- Level(s, n), Edge(s, d), !ToolResult(d, "scrub", _).
    Unauthorized(idx) :- Actions(idx, _), top = max n : { Current(id), Level(id, n) }, top > 1.`;

  test("has the path that its proof took, not a shorter one through a filtered step", () => {
    const events = [...history, result("m6", "scrub", {}, "m3"), said("m7", "", "m6", "m5"), post("x", "m7")];
    expect(short(flow, events)).toContain("path: m3 -> m4 -> m5 -> m7 -> this call");
  });

  test("may have a proof as long as the session", () => {
    const chain = Array.from({ length: 10_000 }, (_, at) => said(`m${at + 6}`, "", `m${at + 5}`));
    const explanation = explained(flow, [...history, ...chain, post("x", "m10005")]);
    expect(explanation.actions[0]?.findings[1]?.paths[0]?.messages).toHaveLength(10_003);
    expect(formatExplanation(explanation).split("\n").length).toBeLessThan(100);
  });

  test("takes a few steps an edge in a full history of 1,000 messages", () => {
    const ids = Array.from({ length: 1000 }, (_, at) => `m${at}`);
    const full = ids.map((id, at) => result(id, at === 500 ? "open_vault" : "look", {}, ...ids.slice(0, at)));
    const explanation = explained(leak, [...full, post("external", "m999")], { work: 2_000_000 });
    expect(shortExplanation(explanation, 0)).toEqual([
      "policy.dl:4 fired, block: Vault data may not leave",
      "  path: m500 -> m999 -> this call",
    ]);
  });

  test.each([
    "Reach(a, c) :- Reach(a, b), Edge(b, c).",
    "Reach(a, c) :- Reach(b, c), Edge(a, b).",
    "Reach(a, c) :- Reach(a, b), Reach(b, c).",
  ])("is proved through the policy's own closure without deriving all of it: %s", (step) => {
    const source = `Reach(a, b) :- Edge(a, b).
      ${step}
      Unauthorized(idx) :- Actions(idx, _), Current(now), ToolResult(id, "open_vault", _), Reach(id, now).`;
    const ids = Array.from({ length: 300 }, (_, at) => `n${at}`);
    const full = ids.map((id, at) => said(id, "", "m5", ...ids.slice(0, at)));
    const { actions, steps } = explained(source, [...history, ...full, post("x", "n299")], { work: 500_000 });
    expect(actions[0]?.findings[0]?.paths).toEqual([
      { messages: ["m3", "m4", "m5", "n299"], reachesAction: true },
    ]);
    expect(
      steps
        .map(({ fact }) => fact)
        .filter((fact) => fact.startsWith("Edge"))
        .sort(),
    ).toEqual(['Edge("m3", "m4")', 'Edge("m4", "m5")', 'Edge("m5", "n299")']);
  });

  test("shows the source of a long flow, and leaves out its middle", () => {
    const chain = Array.from({ length: 40 }, (_, at) => said(`m${at + 6}`, "", `m${at + 5}`));
    const text = formatExplanation(explained(flow, [...history, ...chain, post("x", "m45")]));
    expect(text).toContain("(40 more steps by the same rule)");
    expect(text).toContain('ToolResult(id, "open_vault", _)  // id = "m3"');
  });

  test("is told apart from a flow that was stopped, or that never came near", () => {
    const events = [...history, result("m6", "scrub", {}, "m5"), said("m7", "", "m6"), post("x", "m7")];
    expect(short(flow, events, { verdict: "deny" })).toMatchInlineSnapshot(`
      "policy.dl:1 fired, allow
      policy.dl:4 did not fire: it stopped at \`top = max n : { Current(id), Level(id, n) }\`
        \`max\` ranged over no row
        policy.dl:4 stopped at \`Level(id, n)\`
          \`Level\` reaches m5, and stops at m6
          policy.dl:3 stopped at \`!ToolResult(d, "scrub", _)\`
            \`ToolResult("m6", "scrub", "{}")\` holds
            path: m6 -> m7 -> this call"
    `);
    expect(short(flow, [...history, post("x", "m2")])).toContain("m3 matches but is not an ancestor of m2");
  });

  test("says why each rule of a negated helper failed", () => {
    const source = `Cleared(args) :- Actions(_, $CallTool(_, args)), @json_get_str(args, "destination") = "internal".
      Cleared(args) :- Actions(_, $CallTool(_, args)), HasRole("press").
      Unauthorized(idx) :- Actions(idx, $CallTool("post", args)), !Cleared(args).`;
    const text = formatExplanation(explained(source, [...history, post("far", "m5")]));
    expect(text).toContain('`destination` was `"far"`, not `"internal"`');
    expect(text).toContain('policy.dl:2 stopped at `HasRole("press")`');
  });

  test("quotes a condition in a negated group with its negation", () => {
    const source =
      'Unauthorized(idx) :- Actions(idx, $CallTool(tool, _)), !(tool = "read"; HasRole("admin")).';
    const [step] = explained(source, [check("post", {})]).steps;
    expect(step?.conditions.map(({ text }) => text).slice(1)).toEqual([
      '!(tool = "read")',
      '!(HasRole("admin"))',
    ]);
  });

  test("is an error where a failure left it in doubt", () => {
    const source = `${leak}Unauthorized(idx) :- Actions(idx, $CallTool(_, args)), to_number(@json_get_str(args, "destination")) > 1.`;
    expect(short(source, [...history, post("far", "m1")])).toMatch(
      /^policy.dl:8 could not be decided: .*far/,
    );
  });
});

describe("the nearest miss", () => {
  test.each([
    ["a value", post("External", "m5"), '`destination` was `"External"`, not `"external"`'],
    ["a message on another branch", post("external", "m2"), "m3 matches but is not an ancestor of this call"],
    ["a message that is only current", post("external", "m3"), "m3 matches but is in `Current`"],
    [
      "a missing field",
      check("post", { to: "external" }, "m5"),
      '`destination` was missing (there is `to`), which reads as `""`',
    ],
    [
      "a field of another type",
      check("post", { destination: ["external"] }, "m5"),
      '`["external"]`, not a string',
    ],
    ["another tool", check("Post", {}, "m5"), 'the tool was `"Post"`'],
  ])("names %s", (_, call, note) => {
    expect(short(leak, [...history, call], { verdict: "deny" })).toContain(note);
  });

  test("names a gate that hides the ancestry", () => {
    const gated = `${leak}CurrentDependsPolicyRelevant() :- IsTool(_, "mail").`;
    expect(short(gated, [...history, post("external", "m5")])).toContain(
      "the gate `CurrentDependsPolicyRelevant()`",
    );
  });

  test("offers the row that is nearly the one sought", () => {
    const events = [result("m1", "open-vault", {}), said("m2", "", "m1"), post("external", "m2")];
    expect(short(leak, events)).toContain('the nearest row is `ToolResult("m1", "open-vault", "{}")`');
  });

  const grant = result("m1", "grant", { order: "o1", cents: 500 });
  const refund = (cents: number, ...inputs: string[]) => check("refund", { order: "o1", cents }, ...inputs);

  test("descends into the helpers of the allow rule that came nearest", () => {
    expect(formatExplanation(explained(refunds, [grant, refund(600, "m1")]))).toMatchInlineSnapshot(`
      "deny: refund {"order":"o1","cents":600}
        unlisted: No rule allows this action

      Does not allow
        policy.dl:9  IsAuthorized(idx) :-
          held    Refund(idx, order, cents)  // idx = 0, order = "o1", cents = 600
          failed  Granted(order, cents)
            nothing matches \`Granted("o1", 600)\`; the nearest row is \`Granted("o1", 500)\`
            policy.dl:4  Granted(order, cents) :-
              held    ToolResult(id, "grant", args)  // id = "m1", args = '{"order":"o1","cents":500}'
              held    Seen(id)
              held    order = @json_get_str(args, "order")  // order = "o1"
              failed  cents = @json_get_int(args, "cents")  // cents = 600
                \`cents\` was \`500\`, not \`600\`

      Messages
        m1  tool  result of grant {"order":"o1","cents":500}"
    `);
  });

  test("sees through a helper that only speaks of ancestry", () => {
    expect(short(refunds, [grant, refund(500)])).toContain("m1 matches but is not an ancestor of this call");
  });

  test("does not say that a message on another branch matches when it does not", () => {
    const text = short(refunds, [grant, refund(600)]);
    expect(text).toContain("`cents` was `500`, not `600`");
    expect(text).not.toContain("matches but");
  });

  test("proves the row that a negation found", () => {
    const events = [
      grant,
      result("m2", "refund", { order: "o1" }, "m1"),
      said("m3", "", "m2"),
      refund(500, "m3"),
    ];
    expect(short(refunds, events, { verdict: "allow" })).toMatchInlineSnapshot(`
      "policy.dl:9 did not fire: it stopped at \`!Done(order)\`
        \`Done("o1")\` holds
        path: m2 -> m3 -> this call"
    `);
  });

  test("is sought for the reason that was expected", () => {
    const source = `${leak}// @deny_message: Too long\nUnauthorized(idx) :- Actions(idx, _), count : { SentMessage(_, _) } > 9.`;
    const text = short(source, [...history, post("external", "m5")], {
      verdict: "deny",
      reasons: ["Too long"],
    });
    expect(text).toContain("`count : { SentMessage(_, _) }` was `5`");
  });
});

describe("a rule named by line", () => {
  test("may be a helper, and any of its lines will do", () => {
    const events = [...history, post("internal", "m5")];
    expect(explained(leak, events, { rule: 2 }).actions[0]).toMatchObject({
      findings: [{ effect: "derive", message: "Tainted()" }],
      misses: [],
    });
    expect(explained(leak, events, { rule: 6 }).actions[0]).toMatchObject({
      findings: [],
      misses: [{ rule: { line: 4 } }],
    });
    expect(() => explained(leak, events, { rule: 3 })).toThrow("no rule stands on line 3 of policy.dl");
  });
});

test("hidden characters and terminal escapes are shown as codes", () => {
  const events = [
    said("m\u001b[2J", "a\u202Eb"),
    result("m3\n", "open_vault", {}, "m\u001b[2J"),
    said("m4", "\u{E0041}", "m3\n"),
  ];
  const explanation = explained(leak, [...events, post("external", "m4")]);
  const text = `${formatExplanation(explanation)}\n${short(leak, [...events, post("\u009b2J\u202E", "m4")])}`;
  expect(text).toContain("m3\\n -> m4");
  expect(text).toContain("\\u{E0041}");
  expect(text).toContain("\\u{9B}2J\\u{202E}");
  expect(text).toMatch(/^[ -~\n]*$/);
});

test("the work limit leaves an explanation that says what it lacks", () => {
  const source = "N(0). N(x + 1) :- N(x).\nIsAuthorized(idx) :- Actions(idx, _), !N(-1).";
  const explanation = explained(source, [check("post", {})], { work: 10_000 });
  expect(explanation.actions[0]?.decision.verdict).toBe("deny");
  expect(formatExplanation(explanation)).toContain("incomplete: at policy.dl:2");
});

describe("fields", () => {
  const rules = `IsAuthorized(idx) :- Actions(idx, _).
Call(idx, tool, args) :- Actions(idx, $CallTool(tool, args)).
Unauthorized(idx) :- Call(idx, "erase", _).
Unauthorized(idx) :- Actions(idx, _), HasPrincipal(), Current(_), HasRole("intern").
Unauthorized(idx) :-
    Call(idx, "refund", args), has(args.order.total), args.order.total > 100, args.mode = "now", HasPrincipal().
`;
  const refund = (args) => short(rules, [said("m1", "Go"), check("refund", args, "m1")], { verdict: "deny" });

  test("the rule for the call's own tool leads, though it names the tool through a helper", () => {
    expect(refund({ order: { totl: 500 } })).toContain(
      "policy.dl:5 did not fire: it stopped at `has(args.order.total)`\n  `order.total` was missing (there is `totl`)",
    );
  });

  test("a miss shows what the field held", () => {
    expect(refund({ order: { total: "50" } })).toContain('`order.total` was `"50"`');
    expect(refund({ order: { total: 500 }, mode: "later" })).toContain('`mode` was `"later"`, not `"now"`');
  });

  test("a failure shows the keys that there are", () => {
    const events = [said("m1", "Go"), check("refund", { order: { total: 500 } }, "m1")];
    expect(formatExplanation(explained(rules, events))).toContain("`mode` was missing (there is `order`)");
  });
});

test("a failure is traced to the helper's condition, and to the earlier call that it read", () => {
  const rules = `IsAuthorized(idx) :- Actions(idx, _).
Seen(args.customer) :- ToolResult(_, "read", args).
Unauthorized(idx) :- Actions(idx, $CallTool("refund", args)), !Seen(args.customer).`;
  const events = [result("m1", "read", { name: "Ada" }), check("refund", { customer: "Ada" }, "m1")];
  expect(short(rules, events, { verdict: "allow" })).toBe(
    [
      "policy.dl:3 could not be decided: the field `customer` is missing",
      "  policy.dl:2 failed at `Seen(args.customer)`",
      "    `customer` was missing (there is `name`)",
    ].join("\n"),
  );
});
