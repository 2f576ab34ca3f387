import { describe, expect, onTestFinished, test, vi } from "vitest";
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

/** A chain of results, each with the text that `textOf` gives. Returns the last. */
function recordPages(session, count, textOf) {
  let last = "";
  for (let page = 0; page <= count; page++) {
    const resultOf = { tool: "fetch", args: { page } };
    last = session.record({ role: "tool", text: textOf(page), resultOf, inputs: last ? [last] : [] });
  }
  return last;
}

test("the rows that a check stores are bounded in bytes", async () => {
  const session = await sessionOf(
    "Pair(x, y) :- Actions(_, _), x = range(0, 300), y = range(0, 300). Unauthorized(i) :- Actions(i, _), count : Pair(_, _) = 7.",
    { limits: { bytes: 1_000_000 } },
  );
  expect(errorIn(session.check({ tool: "any" }, []))).toContain("memory limit of 1000000 bytes");
});

test("a text that a row only refers to is not charged by its length", async () => {
  const session = await sessionOf(
    `Page(id, m.contents) :- CurrentDepends(id), (ToolResult(id, _, _); ToolFailed(id, _, _)), SentMessage(id, m).
     Unauthorized(i) :- Actions(i, $CallTool(tool, _)), count : { Page(_, text), text != tool } != 100.`,
    { limits: { bytes: 200_000, work: 20_000 } },
  );
  const filler = "x".repeat(50_000);
  const last = recordPages(session, 100, (page) => `${filler}${page}`);
  expect(session.check({ tool: "send" }, [last])).toMatchObject({ verdict: "allow" });
});

describe("with a clock that each reading of a page moves on", () => {
  async function slowSession(rule) {
    let now = 1;
    const clock = vi.spyOn(Date, "now").mockImplementation(() => now);
    onTestFinished(() => clock.mockRestore());
    const reads = [];
    const slow = (text) => {
      now += 10;
      return reads.push(text) && 0;
    };
    const session = await sessionOf(`.functor slow(text: symbol): number ${rule}`, {
      functors: { slow },
      limits: { milliseconds: 100 },
    });
    const last = recordPages(session, 50, String);
    return { reads, check: () => session.check({ tool: "send" }, [last]) };
  }
  const pages = "Unauthorized(i) :- Actions(i, $CallTool(tool, _)), CurrentDepends(id), SentMessage(id, m)";

  test("a check stops at the first call past the time limit", async () => {
    const { reads, check } = await slowSession(`${pages}, @slow(cat(tool, m.contents)) = 1.`);
    expect(errorIn(check())).toContain("time limit");
    expect(reads).toHaveLength(11);
  });

  test("slow catching up stops there too, and the next check goes on from that message", async () => {
    const { reads, check } = await slowSession(`${pages}, tool = "send", @slow(m.contents) = 1.`);
    expect(Array.from({ length: 5 }, () => check().verdict)).toEqual([
      "deny",
      "deny",
      "deny",
      "deny",
      "allow",
    ]);
    expect(reads).toEqual(Array.from({ length: 51 }, (_, page) => String(page)));
  });
});

test("the clock is read before each functor that is given a long text", async () => {
  const session = await sessionOf(
    "Unauthorized(i) :- Actions(i, $CallTool(tool, _)), CurrentDepends(id), SentMessage(id, m), match(tool, m.contents).",
    { limits: { milliseconds: 100 } },
  );
  const last = recordPages(session, 20, () => "x".repeat(20_000));
  let now = 1;
  const clock = vi.spyOn(Date, "now").mockImplementation(() => (now += 10));
  onTestFinished(() => clock.mockRestore());
  expect(errorIn(session.check({ tool: "y" }, [last]))).toContain("time limit");
});

test("a flow that goes through its rows at every message is stopped by the work limit, and resumed", async () => {
  const session = await sessionOf(
    `L(id, a) :- ToolResult(id, _, a). L(d, a) :- L(s, a), Edge(s, d), SentMessage(d, m), !contains(a, m.contents).
     Unauthorized(i) :- Actions(i, $CallTool(_, a)), Current(id), L(id, a).`,
    { limits: { work: 20_000 } },
  );
  const last = recordPages(session, 200, () => "text");
  const kinds = Array.from(
    { length: 40 },
    () => session.check({ tool: "send", args: { page: 3 } }, [last]).reasons[0].kind,
  );
  expect([kinds[0], kinds.at(-1)]).toEqual(["error", "block"]);
});
