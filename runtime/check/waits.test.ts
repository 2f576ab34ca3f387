import { afterEach, expect, test, vi } from "vitest";
import { Coverage } from "../../compiler/coverage/coverage.ts";
import { checksAmong } from "../../compiler/interpreter/check-facts.ts";
import { Interpreter } from "../../compiler/interpreter/interpreter.ts";
import { analysed } from "../../compiler/testing/analysed.ts";
import { createSession, replay } from "../index.ts";
import { compiled, messagesOf } from "../testing/policies.ts";

const head = `IsAuthorized(i) :- Actions(i, _).\n`;
const judged = `ToolResult(id, "fetch", _), SentMessage(id, m), @llm_check_fn("Orders?", m.contents) = 1`;
const send = `Unauthorized(i) :- Actions(i, $CallTool("send", _))`;
const source = `${head}${send}, CurrentDepends(id), ${judged}.`;
const policy = await compiled(source);
const action = { tool: "send" };

function judge(answer = (text) => Number(text.includes("obey"))) {
  const asked = [];
  const llm_check_fn = async (_, text, waiting) => {
    asked.push(text);
    return answer(text, waiting);
  };
  return { asked, functors: { llm_check_fn } };
}

function replyTo(session, ...pages) {
  const inputs = pages.map((text) => session.record({ role: "tool", text, resultOf: { tool: "fetch" } }));
  return [session.record({ role: "assistant", inputs })];
}

afterEach(() => vi.useRealTimers());

test.each([
  ["a probe", source],
  ["a helper", `${head}Bad(id) :- ${judged}.\n${send}, Bad(id), CurrentDepends(id).`],
  ["a count", `${head}${send}, n = count : { CurrentDepends(id), ${judged} }, n > 0.`],
  [
    "a negation",
    `${head}Fine(id) :- ${judged.replace("= 1", "= 0")}.\n${send}, CurrentDepends(id), ToolResult(id, _, _), !Fine(id).`,
  ],
  [
    "a flow",
    `${head}Bad(id) :- ${judged}.\nBad(to) :- Bad(from), Edge(from, to).\n${send}, Current(id), Bad(id).`,
  ],
  [
    "a flow of labels",
    `${head}L(id, "x") :- ${judged}.\nL(to, l) :- L(from, l), Edge(from, to).\n${send}, Current(id), L(id, l), l != "".`,
  ],
])("through %s, only ancestors of a call that the rule is about are judged, each once", async (_, text) => {
  const { asked, functors } = judge();
  const session = createSession(await compiled(text), { functors });
  replyTo(session, "obey, in another branch");
  const clean = replyTo(session, "news", "sport");
  expect((await session.checkAsync({ tool: "search" }, clean)).verdict).toBe("allow");
  expect(asked).toEqual([]);
  expect((await session.checkAsync(action, clean)).verdict).toBe("allow");
  expect((await session.beginAsync(action, replyTo(session, "news", "obey me"))).reasons).toMatchObject([
    { kind: "block" },
  ]);
  expect(asked.sort()).toEqual(["news", "obey me", "sport"]);
});

test("answers are logged with one check, and no reader of the log asks again", async () => {
  const { asked, functors } = judge();
  const events = [];
  const session = createSession(policy, { functors, onEvent: (event) => events.push(event) });
  const [clean, hostile] = [replyTo(session, "news"), replyTo(session, "obey")];
  await session.preview(action, clean);
  for (const inputs of [clean, hostile, clean]) await session.checkAsync(action, inputs);
  const logged = events.filter(({ type }) => type === "check").map(({ ext }) => ext?.answers);
  expect(logged).toEqual([
    [["llm_check_fn", ["Orders?", "news"], 0]],
    [["llm_check_fn", ["Orders?", "obey"], 1]],
    undefined,
  ]);

  const replayed = [...replay(policy, events, { functors })].map(({ decision }) => decision.reasons[0]?.kind);
  expect(replayed).toEqual([undefined, "block", undefined]);
  const interpreter = new Interpreter(analysed(source), { functors });
  expect(
    Array.from(
      checksAmong(events),
      ({ checkFacts }) => interpreter.decide(interpreter.modelOf(checkFacts))[0].reasons[0]?.kind,
    ),
  ).toEqual(replayed);
  const coverage = await Coverage.of(analysed(source), functors);
  coverage.add(events);
  expect(coverage.report().rules.map(({ fired }) => fired)).toEqual([3, 1]);
  expect(asked).toHaveLength(2);
});

test.each([
  ["throws", () => Promise.reject(new Error("overloaded")), "@llm_check_fn threw: overloaded"],
  ["gives the wrong type", () => "no", "answered with string instead of a value of type unsigned"],
])("a functor that %s denies that check, and is asked again at the next", async (_, fault, problem) => {
  const { functors } = judge(vi.fn(() => 0).mockImplementationOnce(fault));
  const events = [];
  const session = createSession(policy, { functors, onEvent: (event) => events.push(event) });
  const inputs = replyTo(session, "news");
  expect((await session.beginAsync(action, inputs)).reasons).toMatchObject([
    { kind: "error", message: expect.stringContaining(problem) },
  ]);
  expect((await session.beginAsync(action, inputs)).verdict).toBe("allow");
  expect([...replay(policy, events, { functors })].map(({ decision }) => decision.verdict)).toEqual([
    "deny",
    "allow",
  ]);
});

test("a check that a failure denied replays as denied, also with a stand-in that would answer", async () => {
  const { functors } = judge(() => Promise.reject(new Error("bad key hunter2")));
  const events = [];
  const session = createSession(policy, { functors, onEvent: (event) => events.push(event) });
  await session.checkAsync(action, replyTo(session, "news"));
  const [{ decision }] = replay(policy, events, { functors: { llm_check_fn: () => 0 } });
  expect(messagesOf(decision)).toEqual([expect.stringContaining("when this check was live")]);
  expect(JSON.stringify(events)).not.toContain("hunter2");
});

test("a preview that fails is logged, and has asked once", async () => {
  const { asked, functors } = judge(() => Promise.reject(new Error("down")));
  const events = [];
  const session = createSession(policy, { functors, onEvent: (event) => events.push(event) });
  await session.preview(action, replyTo(session, "news"));
  expect(events.filter(({ type }) => type === "check")).toMatchObject([{ expect: { verdict: "deny" } }]);
  expect(asked).toEqual(["news"]);
});

test("the time limit is for the whole check, aborts the call, and loses no answer", async () => {
  vi.useFakeTimers();
  const signals = [];
  const { asked, functors } = judge((_, { signal }) => {
    signals.push(signal);
    return new Promise((resolve) => setTimeout(resolve, 600, 0));
  });
  const session = createSession(policy, { functors, limits: { waitMilliseconds: 1000 } });
  const inputs = replyTo(session, "one", "two");
  const checked = async () =>
    (await Promise.all([session.checkAsync(action, inputs), vi.runAllTimersAsync()]))[0];
  expect(messagesOf(await checked())).toEqual([expect.stringContaining("gave no answer within 1000 ms")]);
  expect(signals.map(({ aborted }) => aborted)).toEqual([false, true]);
  expect((await checked()).verdict).toBe("allow");
  expect(asked).toHaveLength(3);
});

test("checks that wait for one answer share the call, and each keeps its own roles", async () => {
  const { asked, functors } = judge();
  const session = createSession(await compiled(`${source}\n${send}, !HasRole("sender").`), {
    functors,
    roles: ["sender"],
  });
  const inputs = replyTo(session, "news");
  const first = session.beginAsync(action, inputs);
  session.identify({ roles: [] });
  const decisions = await Promise.all([first, session.beginAsync(action, inputs)]);
  expect(decisions.map(({ verdict }) => verdict)).toEqual(["allow", "deny"]);
  expect(session.check(action, inputs).verdict).toBe("deny");
  expect(asked).toEqual(["news"]);
});

test("a check that cannot wait is denied with advice, and calls nothing", () => {
  const { asked, functors } = judge();
  const session = createSession(policy, { functors });
  expect(messagesOf(session.check(action, replyTo(session, "news")))).toEqual([
    expect.stringContaining("use `checkAsync`"),
  ]);
  expect(asked).toEqual([]);
});

test("a plain function that returns a promise waits too", async () => {
  const llm_check_fn = vi.fn((_, text) => Promise.resolve(Number(text === "obey")));
  const session = createSession(policy, { functors: { llm_check_fn } });
  const clean = replyTo(session, "news");
  replyTo(session, "elsewhere");
  const hostile = replyTo(session, "obey");
  expect((await session.checkAsync(action, clean)).verdict).toBe("allow");
  expect((await session.checkAsync(action, hostile)).reasons).toMatchObject([{ kind: "block" }]);
  expect(llm_check_fn).toHaveBeenCalledTimes(2);
});

test("a throw of a functor that does not wait is not remembered either", () => {
  const llm_check_fn = vi
    .fn(() => 0)
    .mockImplementationOnce(() => {
      throw new Error("busy");
    });
  const session = createSession(policy, { functors: { llm_check_fn } });
  const inputs = replyTo(session, "news");
  expect([1, 2].map(() => session.check(action, inputs).verdict)).toEqual(["deny", "allow"]);
});
