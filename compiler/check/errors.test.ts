import { describe, expect, test } from "vitest";
import { analyse } from "./index.ts";
import { allowAll, marked } from "./testing/findings.ts";

const deny = (body: string) => `Unauthorized(i) :- Actions(i, a), ${body}.`;

describe("in a plain program", () => {
  const declarations = `
    .type Pair = [a: number, b: symbol]
    .type Shape = Dot {} | Box {side: float}
    .type Payer <: symbol
    .type Payee <: symbol
    .type Bank <: Payer
    .type Party = Payer | Payee
    .decl N, M(n: number) .decl U(u: unsigned) .decl S(s: symbol) .decl P(p: Pair) .decl H(h: Shape)
    .decl From(p: Payer) .decl To(p: Payee) .decl At(p: Bank) .decl Any(p: Party)\n`;
  const errorsIn = (text: string) => marked(declarations + text, { prelude: false });

  test.each([
    ["N(x) :- !M(x).", "variable_unbound x"],
    ["N(1) :- M(x), x < y.", "variable_unbound y"],
    ["N(y) :- M(x + 1), y = x.", "variable_unbound x"],
    ["N(x) :- M(x); true.", "variable_unbound x"],
    ["N(x) :- x = x.", "variable_unbound x"],
    ["N(x) :- 1 = count : M(x).", "variable_unbound x"],
    ["N(x) :- x = sum y : M(_).", "variable_unbound y"],
    ["N(1) :- M(_ + 1).", "wildcard_misplaced _"],
    ['N(1) :- P(p), p = [_, _], [_, ""] = [1, _].', "wildcard_misplaced _"],
    ["N(u) :- U(u).", "type_mismatch u"],
    ["U(-1).", "type_mismatch -1"],
    ["N(1.5).", "type_mismatch 1.5"],
    ["N(1) :- P(p), P(q), p < q.", "type_mismatch p"],
    ['P(["a", "b"]).', 'type_mismatch "a"'],
    ["H(nil).", "type_mismatch nil"],
    ["N(p.b) :- P(p).", "type_mismatch p.b"],
    ['Own(1). Own("a"). N(x) :- Own(x).', 'type_mismatch "a"'],
    ["P([1]).", "arity_mismatch [1]"],
    ["H($Box).", "arity_mismatch $Box"],
    ['N(strlen("a", "b")).', 'arity_mismatch strlen("a", "b")'],
    ["N(9007199254740992).", "number_out_of_range 9007199254740992"],
    ["To(x) :- From(x).", "subtype_mismatch x"],
    ["S(x) :- At(x), To(x).", "subtype_mismatch x"],
    [".decl D(x: number, x: number)", "declaration_duplicate x"],
    [".type Other = Dot {}", "declaration_duplicate Dot"],
    [".type number = symbol", "declaration_duplicate number"],
    [".functor json_get_str(j: symbol): symbol", "declaration_conflict json_get_str"],
    [".output Nothing", "relation_unknown Nothing"],
    ["N(i) :- Actions(i, _).", "relation_unknown Actions"],
    ["N(x) :- x = count : N(_).", "recursion_unstratified N(_)"],
  ])("%s is one error", (text, expected) => {
    expect(errorsIn(text)).toEqual([expected]);
  });

  test.each([
    "N(x) :- x = y, y = z, z = 1.",
    "N(x) :- [x, 1] = [2, y], M(y).",
    "N(x) :- 1 = min y : { M(x), y = x }.",
    "U(1 + 0x1). N(-1). H($Box(1)). N(9007199254740991).",
    "Any(x) :- From(x); To(x); At(x).",
    "From(x) :- At(x), Any(x), S(x), !To(x).",
    "To(as(x, Payee)) :- From(x).",
    "N(p.a) :- Later(p). Later(p) :- P(p).",
    ".functor json_get_str(symbol, symbol): symbol stateful",
  ])("%s is none", (text) => {
    expect(errorsIn(text).filter((found) => !found.startsWith("rule_never_holds"))).toEqual([]);
  });
});

describe("in a policy", () => {
  test.each(["SentMessage(_, nil)", 'Current("a")', "HasPrincipal()", "Authorized(0)"])(
    "%s cannot be a head",
    (head) =>
      expect(marked(`${head.replace("_", '"a"')}.`)).toEqual([`relation_reserved ${head.split("(")[0]}`]),
  );

  test("the prelude may be declared again as it is", () => {
    const again = ".decl Edge(a: symbol, b: symbol)\n.input Edge\n.output Authorized";
    expect(marked(`${again}\n${allowAll}`)).toEqual([]);
  });

  test("the errors of every phase come in one run, in order, and without echoes", () => {
    const policy = [
      ".decl Payee(name: text)",
      "Approved(id) :- ToolResult(id, “approve”, _).",
      deny("IsToolCall(a), Current(id), not Approved(id)"),
      "Broken(id) :- Current(id",
      deny("IsToolCall(a), Broken(_), !Payees(_)"),
      deny("IsTool(a, 1), amount > 5"),
      "Unauthorised(i) :- Actions(i, _).",
      deny("IsToolCall(a), !Authorized(i)"),
    ];
    const { program, diagnostics } = analyse(policy.join("\n"));
    expect(program).toBeUndefined();
    expect(diagnostics.map(({ line, code }) => `${line} ${code}`)).toEqual([
      "1 type_unknown",
      "2 quote_curly",
      "3 negation_word",
      "4 bracket_unclosed",
      "5 relation_unknown",
      "6 type_mismatch",
      "6 variable_unbound",
      "7 relation_undeclared_unread",
      "8 recursion_unstratified",
    ]);
  });

  test("a cycle is shown whole, across files and through the prelude", () => {
    const text = `#include "more.dl"\nIsAuthorized(i) :- Actions(i, _), !Late(i).\nLate(i) :- Seen(i).`;
    const { diagnostics } = analyse(text, { readFile: () => "Seen(i) :- Authorized(i)." });
    expect(diagnostics.map(({ message }) => message.split(": ")[1])).toEqual([
      "`IsAuthorized` negates `Late` (line 2), `Late` reads `Seen` (line 3), " +
        "`Seen` reads `Authorized` (more.dl:1), `Authorized` reads `IsAuthorized` (prelude)",
    ]);
  });

  test("each of two cycles is reported", () => {
    expect(marked("A() :- !A().\nB() :- !C().\nC() :- B().")).toEqual([
      "recursion_unstratified !A()",
      "recursion_unstratified !C()",
    ]);
  });

  test.each(["constructor", "__proto__", "toString", "hasOwnProperty"])(
    "%s is a name like any other",
    (name) => {
      const unknown = `.decl R(x: ${name})\n${deny(`${name}(a), a = $${name}, @${name}() = 1, SentMessage(_, m), m.${name} = 1`)}`;
      expect(marked(unknown)).toEqual(
        ["type", "relation", "branch", "functor", "field"].map((kind) => `${kind}_unknown ${name}`),
      );
      const declared = `.type ${name} = ${name} {${name}: number}
      .functor ${name}(${name}: ${name}): number
      .decl ${name}(${name}: ${name})
      ${name}($${name}(1)).
      IsAuthorized(i) :- Actions(i, _), ${name}(${name}), @${name}(${name}) = 1.`;
      expect(marked(declared)).toEqual([]);
    },
  );
});

test.each([
  [deny('Context_Result(_, "read", _)'), "context"],
  ['Flow_Source("secret", "read").', "flow"],
])("a forgotten include is named: %s", (text, library) => {
  expect(analyse(`${allowAll}\n${text}`).diagnostics).toMatchObject([
    { help: `it is in the library: add \`#include <sasy/${library}.dl>\`` },
  ]);
});
