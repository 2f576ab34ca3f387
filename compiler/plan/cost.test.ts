// A check's cost is counted, in functor calls and in steps of work, and never timed.
import { describe, expect, test } from "vitest";
import { createSession } from "../../runtime/index.ts";
import { shapes } from "../../runtime/testing/shapes.ts";
import { instantiate } from "../load.ts";
import { analysed } from "../testing/analysed.ts";

const common = `
  .functor field(text: symbol, name: symbol): symbol
  IsAuthorized(idx) :- Actions(idx, _).
  .decl Sends(idx: unsigned, item: symbol)
  Sends(idx, @field(args, "item")) :- Actions(idx, $CallTool("send", args)).
`;

/** Each denies a send that descends from a read of the same item, in its own way. */
const policies = {
  "some ancestor": `
    Unauthorized(idx) :- Sends(idx, _), CurrentDepends(id), ToolResult(id, "read", a), @field(a, "item") = "x".`,
  "a helper called with a constant": `
    .decl Saw(tool: symbol)
    Saw(tool) :- CurrentDepends(id), ToolResult(id, tool, _).
    Unauthorized(idx) :- Sends(idx, _), (Saw("other"); Saw("read")).`,
  "a match by key": `
    .decl Read(item: symbol)
    Read(item) :- CurrentDepends(id), ToolResult(id, _, args), item = @field(args, "item").
    Unauthorized(idx) :- Sends(idx, item), Read(item).`,
  "a closure of Edge": `
    .decl Follows(later: symbol, earlier: symbol)
    Follows(d, s) :- Edge(s, d).
    Follows(d, s) :- Follows(d, m), Edge(s, m).
    Unauthorized(idx) :- Sends(idx, item), Current(c), Follows(c, id), ToolResult(id, _, a), @field(a, "item") = item.`,
  "a closure rooted by hand": `
    .decl Before(id: symbol)
    Before(s) :- Current(c), Edge(s, c).
    Before(s) :- Before(d), Edge(s, d).
    Unauthorized(idx) :- Sends(idx, item), Before(id), ToolResult(id, _, a), @field(a, "item") = item.`,
  "a flow with a filter": `
    .decl Carries(id: symbol, item: symbol)
    Carries(id, @field(args, "item")) :- ToolResult(id, "read", args).
    Carries(d, item) :- Carries(s, item), Edge(s, d), !ToolResult(d, "redact", _).
    Unauthorized(idx) :- Sends(idx, item), Current(id), Carries(id, item).`,
};

/** Far fewer than the messages of the longer session. */
const work = 200;

function measure(policy, shape, count) {
  let calls = 0;
  const field = (text, name) => {
    calls++;
    return JSON.parse(text)[name] ?? "";
  };
  const session = createSession(policy, { functors: { field }, limits: { work } });
  const unread = session.record({ role: "user", text: "another task" });
  let recorded = 0;
  let last = "";
  shape((message) => {
    const resultOf = { tool: "browse", args: { item: `page ${recorded++}` } };
    last = session.record(message.role === "tool" ? { ...message, resultOf } : message);
    return last;
  }, count);
  const read = session.record({
    role: "tool",
    resultOf: { tool: "read", args: { item: "x" } },
    inputs: [last],
  });
  const send = { tool: "send", args: { item: "x" } };
  const turn = (text) => {
    const replies = [
      { inherit: last, inputs: [read] },
      { inherit: last, inputs: [unread] },
    ];
    return replies.map((inputs) => {
      const { verdict, reasons } = session.check(send, [
        session.record({ role: "assistant", text, ...inputs }),
      ]);
      return [verdict, ...reasons.map(({ kind }) => kind)].join(" ");
    });
  };
  turn("first");
  const catchingUp = calls;
  return { verdicts: turn("second"), calls: calls - catchingUp, catchingUp, recorded };
}

describe.each(Object.entries(policies))("%s", (_, rules) => {
  test.each(Object.entries(shapes))("costs the same at any length of %s", async (_, shape) => {
    const policy = await instantiate(analysed(common + rules));
    const [short, long] = [2_000, 20_000].map((count) => measure(policy, shape, count));
    expect(short.verdicts).toEqual(["deny block", "allow"]);
    expect(long.verdicts).toEqual(short.verdicts);
    expect(long.calls).toBe(short.calls);
    expect(long.calls).toBeLessThan(10);
    expect(long.catchingUp).toBeLessThan(long.recorded + 10);
  });
});

test("the work limit does stop a rule that walks the session", async () => {
  const rules = `
    .decl Before(id: symbol)
    Before(s) :- Current(c), Edge(s, c).
    Before(s) :- Before(d), Edge(s, d), Sends(_, item), !ToolResult(d, item, _).
    Unauthorized(idx) :- Sends(idx, _), Before(id), ToolResult(id, "read", _).`;
  const policy = await instantiate(analysed(common + rules));
  expect(measure(policy, shapes["a chain"], 2_000).verdicts).toEqual(["deny error", "deny error"]);
});

test("a view that no check needs calls no functor", async () => {
  const policy = await instantiate(analysed(common + policies["a match by key"]));
  const seen = [];
  const session = createSession(policy, { functors: { field: (text) => String(seen.push(text)) } });
  const read = session.record({ role: "tool", resultOf: { tool: "read", args: { item: "x" } } });
  expect(session.check({ tool: "list" }, [read]).verdict).toBe("allow");
  expect(seen).toEqual([]);
});

test("a whole history as inputs costs one probe a candidate, and loses no branch", async () => {
  const policy = await instantiate(analysed(common + policies["a match by key"]));
  const field = (text, name) => JSON.parse(text)[name];
  const session = createSession(policy, { functors: { field }, limits: { work } });
  const read = (item) => session.record({ role: "tool", resultOf: { tool: "read", args: { item } } });
  const [inBranch, inHistory, current] = ["branch", "history", "current"].map(read);
  read("elsewhere");
  const inputs = [current, session.record({ role: "assistant", inputs: [inBranch] }), inHistory];
  while (inputs.length < 1000) inputs.push(session.record({ role: "assistant", inputs: [inputs.at(-1)] }));
  const kinds = ["branch", "history", "current", "elsewhere"].map((item) =>
    session.check({ tool: "send", args: { item } }, inputs).reasons.map(({ kind }) => kind),
  );
  expect(kinds).toEqual([["block"], ["block"], [], []]);
});
