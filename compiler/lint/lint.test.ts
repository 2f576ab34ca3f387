import { readFileSync } from "node:fs";
import { globSync } from "tinyglobby";
import { describe, expect, test } from "vitest";
import { conformanceFolder, hasConformance } from "../../testing/paths.ts";
import { type AnalyseOptions, analyse } from "../check/index.ts";
import { checkAgainstTools } from "../tools/check.ts";

const allow = "IsAuthorized(i) :- Actions(i, _).";
const deny = (body: string) => `Unauthorized(i) :- Actions(i, a), ${body}.`;
const denyCall = (body: string, tool = "pay") =>
  `Unauthorized(i) :- Actions(i, $CallTool("${tool}", args)), ${body}.`;
const allowCall = (body: string) => `IsAuthorized(i) :- Actions(i, $CallTool("pay", args)), ${body}.`;
const denyX = deny('IsTool(a, "x")');
const amount = '@json_get_int(args, "amount")';

function codes(text: string, options?: AnalyseOptions): string[] {
  return analyse(text, options).diagnostics.map((diagnostic) => diagnostic.code);
}

/** Each of `faulty` gets exactly this warning, and each of `sound` gets none. */
function cases(code: string, faulty: string[], sound: string[] = []): void {
  describe(code, () => {
    test.each(faulty)("is reported for %j", (text) => expect(codes(`${allow}\n\n${text}`)).toEqual([code]));
    test.each(sound)("is not for %j", (text) => expect(codes(`${allow}\n\n${text}`)).toEqual([]));
  });
}

test.each(["", "\uFEFF// nothing", `// @ask\n${denyX}`])("allow_rule_missing is reported for %j", (text) => {
  expect(codes(text)).toEqual(["allow_rule_missing"]);
});

cases(
  "annotation_detached",
  [
    `// @ask\n\n${denyX}`,
    `${denyX} // @ask`,
    `/* @ask */\n${denyX}`,
    `/**\n * @reason: r\n */\n${denyX}`,
    deny('\n// @ask\nIsTool(a, "x")'),
  ],
  [`// @ask\n// prose\n${denyX}`, `/*\n// @ask\n${denyX}\n*/`],
);
cases(
  "annotation_misplaced",
  [
    `// @ask\n${allow}`,
    `// @tool_pattern: x\n${denyX}`,
    '// @fix: f\nDenialReason(i, "ask", "r", "") :- Actions(i, _).',
  ],
  [`// @reason: r\n// @url_pattern: x\n${allow}`, "// @broad\nCurrentDependsPolicyRelevant()."],
);
cases(
  "annotation_misspelt",
  [
    "aks",
    "Ask",
    " ask",
    "deny_mesage: m",
    "deny-message: m",
    "deny_msg: m",
    "sugestion: s",
    "tool-pattern: p",
  ].map((line) => `// @${line}\n${denyX}`),
  [
    "author: a",
    "fixme",
    "link x",
    "see",
    "todo: t",
    "task: t",
    "denylist below",
    "json_get_str gives text",
    "url_host",
  ].map((line) => `// @${line}\n${denyX}`),
);
cases(
  "annotation_malformed",
  ["ask the user", "deny_message no colon", "reason:"].map((line) => `// @${line}\n${denyX}`),
  [`// @ask — a remark\n${denyX}`],
);

cases(
  "decision_untied",
  [
    'Unauthorized(0) :- IsTool(_, "x").',
    "IsAuthorized(0).",
    ".decl N(n: unsigned)\nN(1).\nUnauthorized(i) :- N(i).",
    "Unauthorized(i) :- i = range(0u, 4u), !Actions(i, _).",
    'Unauthorized(i) :- Actions(i, _), IsTool(_, "x").',
    'IsAuthorized(i) :- Actions(i, _), Actions(_, b), IsTool(b, "x").',
    'IsAuthorized(i) :- Actions(i, _), Actions(_, $CallTool("x", _)).',
  ],
  [
    '// @broad\nUnauthorized(i) :- Actions(i, _), IsTool(_, "x").',
    "// @broad - the first action only\nIsAuthorized(0).",
    'Risky(i) :- ActionMetadata(i, "risk", _, _).\nUnauthorized(j) :- Risky(i), j = i.',
    deny('IsTool(a, "x"), IsTool(_, "y")'),
    "Unauthorized(i) :- i = max j : Actions(j, _).",
    'ApplyTransform(i, "t") :- Authorized(i).',
  ],
);

cases(
  "variable_used_once",
  [deny('HasRole("r")'), denyCall("payee = args, HasRole(payee), count : { ToolResult(_, _, payeee) } > 1")],
  [
    'Unauthorized(i) :- Actions(i, _action), HasRole("r").',
    deny("IsToolCall(a), count : { Current(id), ToolResult(id, tool, args) } > 1"),
  ],
);

cases(
  "relation_unused",
  [
    ".decl Unauthorised(i: unsigned)\nUnauthorised(i) :- Actions(i, _).",
    ".decl R(x: symbol)\nR(x) :- Current(x).\nR(x) :- R(y), Edge(x, y).",
  ],
  [
    ".decl R(x: symbol)\n.output R\nR(x) :- Current(x).",
    'ToolResultFieldName("f").',
    "DenyUnauthorized(i) :- Actions(i, _).",
  ],
);

cases(
  "rule_never_holds",
  [
    deny('IsTool(a, "x"), IsTool(a, "y")'),
    deny('IsTool(a, "x"), a = $CallTool("y", _)'),
    deny('IsTool(a, "x"), Actions(i, b), IsTool(b, "y")'),
    deny('IsToolCall(a), QueriesHost(a, "h")'),
    deny('IsTool(a, "x"), !IsTool(a, "x")'),
    deny('IsTool(a, n), n = "x", n != "x"'),
    deny('IsTool(a, "x"), (IsTool(a, "y"); IsTool(a, "z"))'),
    deny("a = $SendAttempt(m), m.agent_role = $UserRole(), m.agent_role = $Assistant()"),
    denyCall('@json_get_str(args, "k") = "x", @json_get_str(args, "k") = "y"'),
    denyCall("n = strlen(args), n > 10, n < 5"),
    denyCall("n = strlen(args), n >= 5, 5 > n"),
    deny('IsToolCall(a), ToolResult(id, "x", _), ToolResult(id, "y", _)'),
    `.decl Listed(n: symbol)\n${deny("IsTool(a, n), Listed(n)")}`,
    ...["https://a.com", "A.com", "a.com:443", "a.com/x", "*.a.com"].map((host) =>
      deny(`QueriesHost(a, "${host}")`),
    ),
  ],
  [
    deny('IsTool(a, "x"), Actions(_, b), IsTool(b, "y")'),
    deny('(IsTool(a, "x"); IsTool(a, "y")), (IsTool(a, "y"); IsTool(a, "z"))'),
    deny('IsToolCall(a), HasRole("x"), HasRole("y")'),
    deny('IsTool(a, _), !IsTool(a, "x")'),
    deny("IsToolCall(a), false"),
    deny('QueriesHost(a, "a.com")'),
    deny('QueriesHost(a, "[::1]")'),
    denyCall("n = strlen(args), n >= 5, n <= 5"),
    denyCall('contains("x", args), !contains("y", args)'),
    `.decl Exempt(n: symbol)\n${deny("IsTool(a, n), !Exempt(n)")}`,
  ],
);

const payment = `Pay(i, ${amount}) :- Actions(i, $CallTool("pay", args)).\n`;
cases(
  "limit_miss_untested",
  [
    denyCall(`${amount} > 1000`),
    denyCall(`n = ${amount}, 1000 <= n * 100`),
    denyCall(`!(${amount} <= 1000)`),
    denyCall(`n = ${amount}, n >= 0, n > 1000`),
    denyCall('@json_get_int_path(args, "a.b") > 1000'),
    denyCall(`ToolResult(_, "quote", quote), ${amount} > @json_get_int(quote, "amount")`),
    denyCall('@hours_between(args, "2024-01-01 00:00:00") > 24'),
    allowCall(`${amount} <= 1000`),
    `${allowCall(`${amount} <= 100`)}\n${allowCall(`${amount} > 100, HasRole("r")`)}`,
    `${payment}Unauthorized(i) :- Pay(i, n), n > 1000.`,
    `${payment}Small(i) :- Pay(i, n), n < 1000.\nUnauthorized(i) :- Pay(i, _), !Small(i).`,
    `${denyCall(`${amount} > 1000`)}\n${denyCall(`${amount} < 0`, "refund")}`,
    `${denyCall(`${amount} > 1000`)}\n${denyCall('@json_get_int(args, "fee") < 0')}`,
  ],
  [
    denyCall(`n = ${amount}, (n > 1000; n < 0)`),
    `${denyCall(`${amount} > 1000`)}\n${denyCall(`${amount} = -1`)}`,
    `${payment}Unauthorized(i) :- Pay(i, n), n > 1000.\nUnauthorized(i) :- Pay(i, -1).`,
    `${payment}Valid(i) :- Pay(i, n), n != -1.\nUnauthorized(i) :- Pay(i, _), !Valid(i).\nUnauthorized(i) :- Pay(i, n), n > 9.`,
    allowCall(`n = ${amount}, n >= 10, n <= 1000`),
    allowCall(`${amount} > 10`),
    denyCall(`${amount} < 10`),
    denyCall(`to_unsigned(${amount}) > 1000`),
    denyCall('@json_get_float(args, "amount") > 1000.0'),
    denyCall(`ToolResult(_, "quote", quote), ${amount} < @json_get_int(quote, "amount")`),
  ],
);

const gate = (body: string) => `CurrentDependsPolicyRelevant() :- ${body}.\n`;
const gateX = gate('IsTool(_, "x")');
const reader = (test: string) =>
  `Read() :- CurrentDepends(id), ToolResult(id, "read", _).\n${deny(`${test}, Read()`)}`;
cases(
  "gate_hides_ancestry",
  [
    gateX + reader('IsTool(a, "y")'),
    gateX + reader("IsToolCall(a)"),
    gateX + reader('QueriesHost(a, "h")'),
    gateX + deny('(IsTool(a, "x"); IsTool(a, "y")), DependsOnUnattributedInput()'),
    gate("false") + reader('IsTool(a, "x")'),
    gate('PolicyMetadata("strict", _, _)') + reader('IsTool(a, "x")'),
    gate('Actions(_, a), IsToolCall(a), !IsTool(a, "x")') + reader('IsTool(a, "x")'),
    `Sink("x"). Sink("y").\n${gateX}${reader("IsTool(a, n), Sink(n)")}`,
    `ReachableFromPolicyRelevant() :- IsTool(_, "x").\n${deny('IsTool(a, "y"), ReachableFrom(_, _)')}`,
  ],
  [
    gateX + reader('a = $CallTool("x", _)'),
    gateX + deny('IsTool(a, "y"), Current(_)'),
    gate("Actions(_, _)") + reader("IsToolCall(a)"),
    gate('Actions(_, a), IsToolCall(a), !IsTool(a, "y")') + reader('IsTool(a, "x")'),
    `Sink("x"). Sink("y").\n${gate("IsTool(_, n), Sink(n)")}${reader('IsTool(a, "y")')}`,
    `${gateX}Bad(a) :- IsTool(a, "x"), CurrentDepends(_).\nBad(a) :- IsTool(a, "y").\n${deny("Bad(a)")}`,
    `${gateX}ReachableFromPolicyRelevant() :- IsTool(_, "y").\n${reader('IsTool(a, "y")')}`,
    gateX + deny('IsTool(a, "y"), ReachableFrom(_, _)'),
  ],
);

cases(
  "declaration_shadows",
  [`.decl DependsOn(a: symbol, b: symbol)\n${deny("IsToolCall(a), !DependsOn(_, _)")}`],
  [`.decl DependsOn(a: symbol)\nDependsOn("a").\n${deny("IsToolCall(a), !DependsOn(_)")}`],
);

cases(
  "arguments_swapped",
  [
    denyCall('contains(args, "x")'),
    denyCall('!match(@json_get_str(args, "to"), ".*@a")'),
    deny('a = $SendAttempt(m), @str_starts_with("DRAFT", m.contents) = 1'),
    denyCall('@json_get_str("to", args) = "x"'),
    denyCall('@cmd_invokes("curl", @json_get_str(args, "command")) = 1'),
  ],
  [
    denyCall('@json_get_str("{\\"a\\": \\"x\\"}", @json_get_str(args, "to")) = "x"'),
    denyCall('contains("x", args), @str_contains(args, "y") = 1'),
    deny('IsToolCall(a), PolicyMetadata("off", pattern, _), match(pattern, "this_rule")'),
  ],
);

cases(
  "pattern_invalid",
  ["*.com", "(?=x)", "(a)\\\\1", "[a"].map((pattern) => denyCall(`match("${pattern}", args)`)),
  [denyCall('match("(?is).*\\\\.com\\\\b.*", args)')],
);

cases(
  "pattern_backspace",
  [denyCall('match(".*\\bdrop\\b.*", args)')],
  [denyCall('match(".*\\\\bdrop\\\\b.*", args), contains("\\b", args)')],
);
cases(
  "annotation_repeated",
  [
    `// @deny_message: a\n// @reason: b\n${denyX}`,
    `// @fix: a\n// prose\n// @fix: b\n${denyX}`,
    `// @reason: r\n// @tool_pattern: a\n// @tool_pattern: b\n${allow}`,
  ],
  [`// @reason: r\n// @fix: f\n// @tool_pattern: a\n// @url_pattern: b\n${allow}`],
);
cases(
  "command_unextracted",
  [denyCall("@dangerous_rm(args) = 1"), deny('a = $CallTool(_, x), @cmd_runs_sub(x, "git", "push") = 1')],
  [denyCall('c = @json_get_str(args, "command"), @dangerous_rm(c) = 1, @count_urls(args) > 0')],
);
cases(
  "key_dotted",
  ['@json_get_str(args, "a.b") = "x"', 'k = "to[0]", @json_has_field(args, k) = 1'].map((body) =>
    denyCall(body),
  ),
  ['@json_get_str_path(args, "a.b") = "x"', '@json_get_str(args, "a.io/b") = "x"'].map((body) =>
    denyCall(body),
  ),
);
const atPath = (path) => denyCall(`@json_array_len(args, "${path}") > 0`);
cases(
  "path_invalid",
  ["a[-1]", "a[0", "a[*].b", "a.*", "$.a", "$[0]"].map(atPath),
  ["", "a.b[2].c", "[0][1]", "$ref", "$defs.a"].map(atPath),
);
cases(
  "test_constant",
  [
    '@str_contains(args, "x") = 2',
    '1 < @json_has_field(args, "x")',
    "n = @deceptive_unicode_class(args), n >= 0",
    '@str_to_lower(args) != "Ada"',
    'c = @normalize_cmd(args), @str_contains(c, "rm -R") = 1',
    '!contains("DROP", @str_to_lower(args))',
    '(args = "{}"; @url_host(@json_get_str(args, "url")) = "https://a.com")',
    'args != "", ToolResultField("t", "tier", "gold")',
    'ToolResultField("t", _, args)',
  ]
    .map((body) => denyCall(body))
    .concat(`ToolResultFieldName("teir").\n${denyCall('!ToolResultField("t", "tier", args)')}`),
  [
    '@str_contains(args, "X") > 0, @str_starts_with(args, "Y") != 1',
    "@deceptive_unicode_class(args) = 2",
    '@str_to_lower(args) = "é", @str_to_lower(args) > "A"',
    'h = @url_host(args), (h = "[::1]"; contains("::", h))',
    'contains(@str_to_lower(args), cat("A", args))',
  ]
    .map((body) => denyCall(body))
    .concat(
      ['ToolResultFieldName("tier").', 'ToolResultFieldName(f) :- PolicyMetadata("field", f, _).'].map(
        (names) => `${names}\n${denyCall('ToolResultField("t", "tier", args)')}`,
      ),
    ),
);

const limited = (total: string) =>
  `Paid("p", "acme", 5). Vendor("acme").\n${deny(`IsToolCall(a), Vendor(_), ${total} > 9`)}`;
cases(
  "aggregate_wildcard",
  [
    "sum n : { Paid(_, to, n), Vendor(to) }",
    "count : { Paid(to, to, _) }",
    "count : { Paid(id, _, _), 0 < count : Vendor(id) }",
  ].map(limited),
  [
    "sum n : { Paid(_id, to, n), Vendor(to) }",
    "sum n : { Paid(_, to, n), !Vendor(to) }",
    "max n : { Paid(_, to, n), Vendor(to) }",
    'count : { Paid(id, "acme", 5), ToolResult(id, "pay", _) }',
  ].map(limited),
);
cases(
  "aggregate_target_shadows",
  [limited("Paid(_, _, n), sum n : Paid(_, _, n)")],
  [limited("Paid(_, _, n), sum n * m : Paid(_, _, m)"), limited("Paid(_, _, n), n + count : Paid(_, _, n)")],
);

describe("a silencing comment", () => {
  const slip = deny('\n  HasRole("r")');
  const silencer = "// sasy-ignore variable_used_once";

  test.each([
    [`${silencer}: a reason\n// @ask\n${slip}`, []],
    [`${slip} ${silencer} a reason`, []],
    [`// sasy-ignore relation_unused, variable_used_once\r\n${slip}`, []],
    [`${slip}\n\n// sasy-ignore-file variable_used_once`, []],
    [`${silencer}\n\n${slip}`, ["variable_used_once"]],
    [`${silencer}\n${slip}\n${slip}`, ["variable_used_once"]],
    [`${allow} ${silencer}\n${slip}`, ["variable_used_once"]],
    [`// sasy-ignore variable_used_one\n${slip}`, ["ignore_unknown", "variable_used_once"]],
    [`// sasy-ignore\n${denyX}`, ["ignore_unknown"]],
    ["// sasy-ignore annotation_detached\n// @ask", []],
    [
      `// sasy-ignore aggregate_wildcard\n${deny("IsToolCall(a), count : { Edge(_, d), Current(d) } > 1")}`,
      [],
    ],
    [`// sasy-ignore relation_unknown\n${deny("Nothing(a)")}`, ["relation_unknown"]],
  ])("in %j leaves %j", (text, expected) => {
    expect(codes(`${allow}\n\n${text}`)).toEqual(expected);
  });

  test("keeps a policy compiling under denyWarnings", () => {
    expect(analyse(`${allow}\n${slip}`, { denyWarnings: true }).program).toBeUndefined();
    expect(analyse(`${allow}\n${silencer}\n${slip}`, { denyWarnings: true }).program).toBeDefined();
  });

  test("reaches the warnings of a tool list", () => {
    const inspect = (program) => checkAgainstTools(program, []);
    expect(codes(`${allow}\n${denyX}`, { inspect })).toEqual(["tool_unknown"]);
    expect(codes(`${allow}\n${denyX} // sasy-ignore tool_unknown`, { inspect })).toEqual([]);
  });

  test("does not reach into an included file", () => {
    const text = `// sasy-ignore-file variable_used_once\n#include "more.dl"\n${allow}`;
    expect(analyse(text, { readFile: () => slip }).diagnostics).toMatchObject([
      { file: "more.dl", code: "variable_used_once" },
    ]);
  });
});

test.skipIf(!hasConformance)(
  "the conformance policies are quiet, but for a gate that hides on purpose, two scans and IDs that are read as text",
  () => {
    const found = globSync("policies/*/policy.dl", { cwd: conformanceFolder }).flatMap((file) =>
      codes(readFileSync(`${conformanceFolder}/${file}`, "utf8")).map((code) => `${file} ${code}`),
    );
    expect(new Set(found)).toEqual(
      new Set([
        "policies/retraction/policy.dl rule_scans",
        "policies/seed-guard/policy.dl rule_scans",
        "policies/actions/policy.dl gate_hides_ancestry",
        ...["airline", "freshness", "payments", "retraction"].map(
          (name) => `policies/${name}/policy.dl misses_join`,
        ),
      ]),
    );
  },
);

const text = (key: string) => `@json_get_str(args, "${key}")`;
const seen = (more = "") => `Seen(name) :- ToolResult(_, "read", args), name = ${text("name")}${more}.\n`;

cases(
  "misses_join",
  [
    seen() + denyCall(`!Seen(${text("payee")})`),
    seen() + allowCall(`Seen(@str_to_lower(${text("payee")}))`),
    `${seen()}Ok(i, name) :- Actions(i, $CallTool(_, args)), name = ${text("payee")}, Seen(name).\n${deny('IsTool(a, "x"), !Ok(i, _)')}`,
    denyCall(`${text("from")} != ${text("owner")}`),
  ],
  [
    seen(', name != ""') + denyCall(`!Seen(${text("payee")})`),
    `${seen()}${denyCall(`!Seen(${text("payee")})`)}\n${denyCall(`${text("payee")} = ""`)}`,
    seen() + denyCall(`Seen(${text("payee")})`),
    seen() + denyCall("!Seen(args.payee)"),
    `Seen("ana").\n${denyCall(`!Seen(${text("payee")})`)}`,
    `Staff("ana").\n${seen(", Staff(name)")}${denyCall(`!Seen(${text("payee")})`)}`,
  ],
);

cases(
  "boolean_read_as_text",
  [
    denyCall(`${text("force")} = "true"`),
    denyCall(`flag = ${text("dry_run")}, flag = false`),
    allowCall(`${text("force")} != "true"`),
    `Flag(i, ${text("force")}) :- Actions(i, $CallTool(_, args)).\nUnauthorized(i) :- Flag(i, "true").`,
  ],
  [
    allowCall(`${text("safe")} = "true"`),
    denyCall(`${text("safe")} != "true"`),
    denyCall("args.force = true"),
  ],
);

cases(
  "number_ordered_as_text",
  [
    denyCall('n = args.amount, n > "100"'),
    denyCall('n = args.amount, PolicyMetadata("most", most, _), n > most'),
  ],
  [denyCall('day = args.day, day > "2026-01-01"'), denyCall("n = args.amount, n > 100")],
);

const turns = "User(id) :- SentMessage(id, m), m.agent_role = $UserRole.\n";
const latestOnly = (later: string) =>
  `${turns}Old(id) :- User(id), ${later}.\nLast() :- User(id), !Old(id).\n${deny('IsTool(a, "x"), !Last()')}`;

cases(
  "user_turn_descends",
  [
    latestOnly("User(next), DependsOn(next, id)"),
    latestOnly("ReachableFrom(id, next), SentMessage(next, [_, _, _, $UserRole, _, _])"),
    `After(a, b) :- Edge(a, b).\nAfter(a, c) :- After(a, b), Edge(b, c).\n${latestOnly("User(next), After(id, next)")}`,
    turns + allowCall('args != "", User(id), 0 = count : { User(next), DependsOn(next, id) }'),
  ],
  [
    latestOnly("User(next), Before(id, next)"),
    latestOnly('ToolResult(next, "x", _), DependsOn(next, id)'),
    turns + allowCall('args != "", User(id), ToolResult(offer, "quote", _), DependsOn(id, offer)'),
  ],
);

cases(
  "action_index_as_position",
  [
    `Call(i, args) :- Actions(i, $CallTool(_, args)).\nUnauthorized(i) :- Call(i, args), sum p : { p = args.a[i].p } > 9.`,
  ],
  [denyCall("args.a[j].p > j")],
);

cases(
  "elements_unpaired",
  [
    denyCall('args.a[_].kind = "x", args.a[_].mg > 50'),
    denyCall("sum c : { c = args.a[_].p * args.a[_].q } > 9"),
  ],
  [
    denyCall("(args.a[_].p > 1; args.a[_].q > 1)"),
    denyCall("args.a[_].p = args.b[_].p"),
    denyCall("args.a[_] < args.a[_]"),
  ],
);

cases(
  "sum_of_distinct",
  [
    `Item(i, args.items[_]) :- Actions(i, $CallTool(_, args)).\n${deny('IsTool(a, "x"), sum p : { Item(i, item), p = item.p } > 9')}`,
  ],
  [
    `Item(i, j, args.items[j]) :- Actions(i, $CallTool(_, args)).\n${deny('IsTool(a, "x"), sum p : { Item(i, _, item), p = item.p } > 9')}`,
    `Paid(id, args.n) :- ToolStarted(id, "pay", args).\n${deny('IsTool(a, "x"), sum n : { Paid(_, n) } > 9')}`,
  ],
);
