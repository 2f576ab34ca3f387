// A newcomer's mistakes, each with what the help must tell them.
import { expect, test } from "vitest";
import { analyse } from "../check/index.ts";
import { allowAll } from "../check/testing/findings.ts";
import { formatDiagnostic } from "./format.ts";

const deny = (body: string) =>
  `Unauthorized(idx) :- Actions(idx, a), a = $CallTool(_, args), args != "", ${body}.`;

test.each([
  [deny("CurentDepends(_)"), "did you mean `CurrentDepends`?"],
  [deny("hasprincipal()"), "did you mean `HasPrincipal`?"],
  [deny("Zebra()"), "give it a rule or a fact"],
  [deny('@json_get(args, "k") = ""'), "did you mean `@json_get_str`?"],
  [deny("SentMessage(_, m), m.role = $UserRole"), "did you mean `agent_role`?"],
  [deny("SentMessage(_, m), m.agent_role = $User"), "did you mean `$UserRole`?"],
  [deny("!HasRole(arsg)"), "did you mean `args`?"],
  [".decl R(a: Acton)", "did you mean `Action`?"],
  ["#include <flow.dl>", "did you mean `sasy/flow.dl`?"],
  ['#include "sasy/flow.dl"', "`#include <sasy/flow.dl>`"],
  ["Deny(idx) :- Actions(idx, _).", "write a rule for `Unauthorized`"],
  ["Allowed(idx) :- Actions(idx, _).", "write a rule for `IsAuthorized`"],
  ['Unauthorized(idx) :- IsTool(_, "x").', "`Actions(idx, a)`"],
  ["Unauthorized(a) :- Actions(_, a).", "goes by its index"],
  [`Big(n) :- n > 9.\n${deny("Big(1)")}`, "takes no parameters"],
  [deny('IsTool(a, "x"); IsTool(_, "y")'), "`,` binds tighter than `;`"],
  [deny("HasRole(admin)"), 'write `"admin"`'],
  [deny('str_contains(args, "x")'), "`@str_contains(…) = 1`"],
  [deny("@strlen(args) > 1"), "without `@`"],
  [deny("len(args) > 1"), "`strlen(…)`"],
  [deny('a = "pay"'), "`$CallTool(fn_name, args)`"],
  [deny('args = ["a", "b"]'), "no list"],
  [deny("args = nil"), 'absent text is `""`'],
  [deny('@str_contains(args, "x") = "true"'), "`1` for yes"],
  [deny("strlen(args) > idx"), "`to_number(…)`"],
  ["@ask", "is a comment"],
  ["!IsAuthorized(idx) :- Actions(idx, _).", "cannot conclude a negation"],
  [".decl R(a: symbol).", "delete this one"],
  [".decl R(symbol)", "a name and a type"],
  ["decl R(a: symbol)", "begins with a dot"],
  ["Limit = 100.", "`Limit(100).`"],
  ["Actions(i, _) -> Unauthorized(i).", "`Conclusion(x) :- Condition(x).`"],
  ['R("a"), R("b").', "its own full stop"],
  [deny("HasPrincipal"), "`HasPrincipal()`"],
  [deny('!@str_contains(args, "x")'), "must be compared"],
  [deny('@str_contains(args, "x") = true'), "`1` for yes"],
  [deny('contains("x", args) = 1'), "conditions already"],
  [deny('args.contains("x")'), "no methods"],
  [deny('args[0, 1] = "x"'), "one key or position"],
  [deny('args in ["a"]'), '`(x = "a"; x = "b")`'],
  [deny("match(/x/, args)"), "a pattern is a string"],
  [deny("0 < idx < 9"), "two values at a time"],
  [deny("idx > 1,000"), "no separator"],
  [deny("idx > $5"), "currency sign"],
  [deny("count(Current(_)) > 1"), "`n = count : {"],
  [deny('a = $CallTool{args: ""}'), "in order and in parentheses"],
  [deny("HasPrincipal())"), "no bracket is open"],
])("%s", (mistake, advice) => {
  expect(analyse(`${allowAll}\n\n${mistake}`).diagnostics).toMatchObject([
    { help: expect.stringContaining(advice) },
  ]);
});

test("the marks stay under the fault past tabs, hidden characters and a long line", () => {
  const [diagnostic] = analyse(`\tR("${"x".repeat(500)}\u202E",\tnil + 1).\n.output R`).diagnostics;
  const [, source, marks] = formatDiagnostic(diagnostic).split("\n");
  expect(source.slice(marks.indexOf("^"), marks.length)).toBe("nil");
  expect(source).toMatch(/^ {2}1 \| …x{90,100}\\u\{202E\}/);
});
