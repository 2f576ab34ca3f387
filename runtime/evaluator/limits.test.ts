import { expect, test } from "vitest";
import { instantiate } from "../../compiler/load.ts";
import { analysed } from "../../compiler/testing/analysed.ts";
import { createSession } from "../index.ts";

async function sessionOf(rules, options = {}) {
  return createSession(await instantiate(analysed(`IsAuthorized(i) :- Actions(i, _).\n${rules}`)), options);
}

function errorIn({ verdict, reasons }) {
  expect([verdict, ...reasons.map(({ kind }) => kind)]).toEqual(["deny", "error"]);
  return reasons[0].message;
}

const times = (count, text, separator) => Array.from({ length: count }, (_, n) => text(n)).join(separator);

const endless = {
  "counts for ever": ".decl N(x: number) N(0). N(x + 1) :- N(x). Endless() :- N(-1).",
  "doubles a text": '.decl T(x: symbol) T("ab"). T(cat(x, x)) :- T(x). Endless() :- T("c").',
  "nests a list": ".type L = [rest: L] .decl D(x: L) D(nil). D([x]) :- D(x). Endless() :- count : D(_) = 0.",
  "loops over a vast range": "Endless() :- x = range(0, 1000000000000), x < 0.",
};

test.each(Object.entries(endless))(
  "a rule that %s is denied, and the session goes on",
  async (name, rules) => {
    const session = await sessionOf(
      `.decl Endless() ${rules} Unauthorized(i) :- Actions(i, a), IsTool(a, "spin"), Endless().`,
      // One runs to the default limit, and the others only save time.
      name === "counts for ever" ? {} : { limits: { work: 1_000_000 } },
    );
    expect(errorIn(session.check({ tool: "spin" }, []))).toMatch(/^The check could not finish/);
    expect(session.check({ tool: "other" }, []).verdict).toBe("allow");
  },
);

test("the reason names the limit, and a half-filled table is never read as whole", async () => {
  const session = await sessionOf(
    ".decl N(x: number) N(0). N(x + 1) :- N(x), x < 5000. Unauthorized(i) :- Actions(i, _), N(5000).",
    { limits: { work: 1000 } },
  );
  for (let attempt = 0; attempt < 3; attempt++) {
    expect(errorIn(session.check({ tool: "any" }, []))).toContain("work limit of 1000 steps");
  }
});

test("a functor that throws, returns the wrong type or starts a check denies only what needs it", async () => {
  const answers = {
    throws: () => {
      throw new Error("no network");
    },
    mistyped: () => "1",
    promised: async () => 0,
    nested: () => (session.check({ tool: "fine" }, []).verdict === "allow" ? 0 : Number.NaN),
    fine: () => 0,
  };
  const session = await sessionOf(
    ".functor risk(tool: symbol): number Unauthorized(i) :- Actions(i, $CallTool(tool, _)), @risk(tool) > 0.",
    { functors: { risk: (tool) => answers[tool]() } },
  );
  expect(errorIn(session.check({ tool: "throws" }, []))).toContain("no network");
  for (const tool of ["mistyped", "promised", "nested"])
    expect(errorIn(session.check({ tool }, []))).toContain("risk");
  expect(session.check({ tool: "fine" }, []).verdict).toBe("allow");
});

test("a probe, a flow and a walk all reach the far end of a million messages", async () => {
  const session = await sessionOf(
    `
    .decl Marked(id: symbol)
    Marked(id) :- ToolResult(id, "read", _).
    Marked(d) :- Marked(s), Edge(s, d), !ToolResult(d, "redact", _).
    DenialReason(i, "block", "flow", "") :- Actions(i, _), Current(id), Marked(id).
    DenialReason(i, "block", "bit", "") :- Actions(i, _), CurrentDepends(id), ToolResult(id, "read", _).
    DenialReason(i, "block", "probe", "") :- Actions(i, $CallTool(_, a)), CurrentDepends(id), ToolResult(id, _, a).
    DenialReason(i, "block", to_string(n), "") :- Actions(i, _), Current(c), n = count : DependsOn(c, _).`,
    { limits: { milliseconds: 100_000 } },
  );
  let last = session.record({ role: "tool", resultOf: { tool: "read", args: {} } });
  for (let count = 0; count < 1_000_000; count++)
    last = session.record({ role: "assistant", inputs: [last] });
  const { reasons } = session.check({ tool: "send" }, [last]);
  expect(reasons.map(({ message }) => message)).toEqual(["flow", "bit", "probe", "1000000"]);
});

test.each([
  [
    "a thousand alternatives",
    `Unauthorized(i) :- Actions(i, a), (${times(1000, (n) => `IsTool(a, "t${n}")`, "; ")}).`,
  ],
  [
    "a chain of a thousand helpers",
    `.decl P0(x: symbol) P0("t999") :- Actions(_, $CallTool("t999", _)).
     ${times(1000, (n) => `.decl P${n + 1}(x: symbol) P${n + 1}(x) :- P${n}(x), x != "a${n}".`, "\n")}
     Unauthorized(i) :- Actions(i, $CallTool(tool, _)), P1000(tool).`,
  ],
])("%s overflow no stack", async (_, rules) => {
  const session = await sessionOf(rules);
  expect(session.check({ tool: "t999" }, []).reasons.map(({ kind }) => kind)).toEqual(["block"]);
  expect(session.check({ tool: "other" }, []).verdict).toBe("allow");
});
