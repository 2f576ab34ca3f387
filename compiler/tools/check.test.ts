import { expect, test } from "vitest";
import { analyse } from "../check/index.ts";
import { checkAgainstTools } from "./check.ts";

const object = (properties, rest = {}) => ({ type: "object", properties, ...rest });
const [string, integer] = [{ type: "string" }, { type: "integer" }];
const tools = [
  {
    name: "pay",
    inputSchema: object(
      {
        amount: integer,
        payee: { $ref: "#/$defs/Party" },
        memo: { anyOf: [string, { type: "null" }] },
        lines: { type: "array", items: object({ sku: string }) },
        to: { anyOf: [string, { type: "array", items: string }] },
        cc: { type: ["string", "array"] },
        urgent: { type: "BOOLEAN" },
        extra: { type: "object" },
        mode: { enum: ["fast", "slow"] },
      },
      { $defs: { Party: object({ iban: string, parent: { $ref: "#/$defs/Party" } }) } },
    ),
  },
  { name: "refund", inputSchema: object({ amount: string, order: string }) },
  { name: "ping", inputSchema: { type: "object" } },
];

function findings(body, rest = "") {
  const { program, diagnostics } = analyse(
    `IsAuthorized(i) :- Actions(i, _).\nUnauthorized(i) :- ${body}.\n${rest}`,
  );
  expect(diagnostics.filter(({ severity }) => severity === "error")).toEqual([]);
  return checkAgainstTools(program, tools).map(({ line, message }) => `${line}: ${message}`);
}

const pay = 'Actions(i, $CallTool("pay", args))';
const any = "Actions(i, a), a = $CallTool(tool, args)";

test.each([
  ['Actions(i, a), IsTool(a, "pya")', "", 2],
  ['Actions(i, a), !IsTool(a, "pya")', "", 2],
  ['Actions(i, $CallTool("pya", _))', "", 2],
  [`${any}, tool != "pya"`, "", 2],
  ['Actions(i, _), ToolStarted(_, "pya", _)', "", 2],
  ['Actions(i, _), count : ToolResult(_, "pya", _) > 2', "", 2],
  ['Actions(i, _), ToolResultField("pya", "f", _)', 'ToolResultFieldName("f").', 2],
  ['Actions(i, _), Ran("pya")', "Ran(tool) :- CurrentDepends(id), ToolResult(id, tool, _).", 2],
  ["Actions(i, a), IsTool(a, tool), Risky(tool)", 'Risky("pay").\nRisky("pya").', 4],
  [`${any}, !Safe(tool)`, 'Safe("pya").', 3],
])("the unknown tool in %s is found", (body, rest, line) => {
  expect(findings(body, rest)).toEqual([`${line}: no tool is named \`pya\``]);
});

test.each([
  [`${pay}, @json_get_int(args, "amuont") > 1`, "`amuont` is not an argument of `pay`"],
  [`${pay}, @json_get_str(args, "order") = "x"`, "`order` is not an argument of `pay`"],
  [`${pay}, @json_get_str(args, "payee.iban") = "x"`, "`payee.iban` is not an argument of `pay`"],
  [`${any}, IsTool(a, "ping"), @json_has_field(args, "order") = 1`, "`order` is not an argument of `ping`"],
  [`${any}, @json_has_field(args, "nope") = 1`, "no tool has an argument `nope`"],
  [
    `${pay}, @json_get_str_path(args, "payee.parent.ibna") = "x"`,
    "`payee.parent.ibna` is not an argument of `pay`",
  ],
  [
    `${pay}, @json_array_get_field_str(args, "lines", 0, "id") = "x"`,
    "`lines[].id` is not an argument of `pay`",
  ],
  [
    `${pay}, @json_get_str(args, "amount") = "5"`,
    "`amount` of `pay` has type number, but `@json_get_str` reads it as string",
  ],
  [
    `${pay}, @json_get_int(args, "mode") = 5`,
    "`mode` of `pay` has type string, but `@json_get_int` reads it as number",
  ],
  [
    `${pay}, @json_array_len(args, "memo") > 1`,
    "`memo` of `pay` has type string or null, but `@json_array_len` reads it as array",
  ],
  [
    `${any}, (tool = "pay"; tool = "refund"), @json_get_int(args, "amount") > 1`,
    "`amount` of `refund` has type string, but `@json_get_int` reads it as number",
  ],
])("the misread in %s is found", (body, message) => {
  expect(findings(body)).toEqual([`2: ${message}`]);
});

test("arguments are followed through the policy's helpers", () => {
  const helper = 'Payment(i, args) :- Actions(i, a), IsTool(a, "pay"), a = $CallTool(_, args).';
  expect(findings('Payment(i, given), @json_get_str(given, "order") = "x"', helper)).toEqual([
    "2: `order` is not an argument of `pay`",
  ]);
});

test.each([
  [`${pay}, @json_get_decimal(args, "amount", 2) > 1, @json_get_str(args, "memo") = "x"`, ""],
  [
    `${pay}, @json_get_str_path(args, "extra.any.thing") = "x", @json_get_str_path(args, "lines[2].sku") = "x"`,
    "",
  ],
  [`${pay}, PolicyMetadata("field", key, _), @json_get_str(args, key) = "x"`, ""],
  [
    `${pay}, ToolResult(_, "refund", earlier), @json_get_str(earlier, "order") = @json_get_str(args, "memo")`,
    "",
  ],
  [`${pay}, ToolResult(id, "pay", _), SentMessage(id, m), @json_get_str(m.contents, "status") = "ok"`, ""],
  [`${any}, (tool = "pay"; tool = "refund"), @json_get_str(args, "order") = "x"`, ""],
  [`${any}, !IsTool(a, "pay"), @json_get_str(args, "order") = "x"`, ""],
  [`${any}, @json_get_int(args, "amount") > 1`, ""],
  [`${any}, Setting("tool", tool)`, 'Setting("tool", "pay"). Setting("colour", "red").'],
])("%s is sound", (body, rest) => {
  expect(findings(body, rest)).toEqual([]);
});

test("a field that resembles none gets the tool's fields, also through a library's relation", () => {
  const { program } = analyse(`#include <sasy/context.dl>
IsAuthorized(i) :- Actions(i, _), Context_Result(_, "refund", args), @json_get_str(args, "customer") = "x".`);
  expect(checkAgainstTools(program, tools).map(({ help }) => help)).toEqual([
    "use one of the schema's fields: `amount`, `order`",
  ]);
});

test.each([
  [`${pay}, args.amuont > 1`, "`amuont` is not an argument of `pay`"],
  [`${pay}, has(args.payee.ibna)`, "`payee.ibna` is not an argument of `pay`"],
  [`${pay}, args.liens[_].sku = "x"`, "`liens` is not an argument of `pay`"],
  [`${pay}, line = args.lines[_], line.id = "x"`, "`lines[].id` is not an argument of `pay`"],
  [`${pay}, args.lines.sku = "x"`, "`lines` of `pay` has type array, but this reads it as object"],
  [`${pay}, args.payee = "x"`, "`payee` of `pay` has type object, but this reads it as string"],
  [`${pay}, args.mode > 1`, "`mode` of `pay` has type string, but this reads it as number"],
  [`${pay}, args.to = "x"`, "`to` of `pay` has type string or array, but this reads it as string"],
  [`${pay}, args.cc = "x"`, "`cc` of `pay` has type string or array, but this reads it as string"],
  [
    `${pay}, @json_get_str(args, "to") = "x"`,
    "`to` of `pay` has type string or array, but `@json_get_str` reads it as string",
  ],
  [
    `${pay}, @json_array_len(args, "to") > 1`,
    "`to` of `pay` has type string or array, but `@json_array_len` reads it as array",
  ],
])("the field or the union in %s is found", (body, message) => {
  expect(findings(body)).toEqual([`2: ${message}`]);
});

test.each([
  'args.amount > 1, args.amount = "5", args.memo = "x", args.memo > 1, args.urgent = true',
  'args.to[_] = "x", args.cc[0] = "x", args.memo[_] = "x", args.lines[_].sku = "x"',
  'party = args.payee, party.iban = "x", args.extra.any.thing = "x", has(args.lines)',
  'PolicyMetadata("field", key, _), args[key] = "x"',
])("the fields in %s are sound", (body) => {
  expect(findings(`${pay}, ${body}`)).toEqual([]);
});

test.each([
  [`${pay}, args.mode = "Fast"`, "", "2: `mode` of `pay` is never `Fast`"],
  [`${pay}, args.urgent != "True"`, "", "2: `urgent` of `pay` is never `True`"],
  [
    pay,
    '#include <sasy/confirm.dl>\nConfirm_Shows("pay", "lines.skew").',
    "4: `lines[].skew` is not an argument of `pay`",
  ],
  [
    pay,
    '#include <sasy/budget.dl>\nBudget_Amount("b", "pay", "amont", 2).',
    "4: `amont` is not an argument of `pay`",
  ],
])("the value or the path in %s %s is found", (body, rest, message) => {
  expect(findings(body, rest)).toEqual([message]);
});
