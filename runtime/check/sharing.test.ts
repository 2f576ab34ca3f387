import { expect, test } from "vitest";
import { explain } from "../../compiler/explain/index.ts";
import { checksAmong } from "../../compiler/interpreter/check-facts.ts";
import { Interpreter } from "../../compiler/interpreter/interpreter.ts";
import { analysed } from "../../compiler/testing/analysed.ts";
import { createSession, replay, SharedStarts } from "../index.ts";
import { refund, threeADay } from "../testing/desk.ts";
import { compiled } from "../testing/policies.ts";

const policy = await compiled(threeADay);
const refundAt = (at) => ({ ...refund("7"), at });
const allowed = (decisions) => decisions.filter(({ verdict }) => verdict === "allow").length;

test("ten conversations of one principal run three refunds, with no option given", async () => {
  const own = await compiled(threeADay);
  const chats = Array.from({ length: 10 }, () => createSession(own, { principal: "ana" }));
  expect(allowed(chats.map((chat) => chat.begin(refund("7"), [])))).toBe(3);
  for (const other of [{ principal: "bo" }, { principal: "ana", tenant: "acme" }])
    expect(createSession(own, other).begin(refund("7"), []).verdict).toBe("allow");

  const next = await compiled(`${threeADay}\n`);
  chats[0].update({ policy: next });
  expect(createSession(next, { principal: "ana" }).begin(refund("7"), []).verdict).toBe("deny");
});

test("the window slides, to the second", () => {
  const sharedStarts = new SharedStarts();
  const begin = (at) => createSession(policy, { sharedStarts }).begin(refundAt(at), []).verdict;
  const times = ["01T09:00:00", "01T10:00:00", "01T11:00:00", "02T08:59:59", "02T09:00:00", "02T09:00:01"];
  expect(times.map((time) => begin(`2026-12-${time}Z`)).join()).toBe("allow,allow,allow,deny,allow,deny");
});

test("amounts add up across conversations, and a call that is not started costs nothing", async () => {
  const amounts = await compiled(`#include <sasy/budget.dl>
    IsAuthorized(i) :- Actions(i, _).
    Budget_Limit("out", 10000). Budget_Amount("out", "pay", "amount", 2). Budget_Shared("out", 3600).`);
  const pay = (amount, method = "begin") =>
    createSession(amounts)[method]({ tool: "pay", args: { amount } }, []).verdict;
  expect([pay(90, "check"), pay(60), pay(40.01), pay(40), pay(0.01)].join()).toBe(
    "allow,allow,deny,allow,deny",
  );
});

test("a log holds each start that its checks saw once, and every reader of it agrees", async () => {
  const sharedStarts = new SharedStarts();
  const events = [];
  const session = createSession(policy, { sharedStarts, onEvent: (event) => events.push(event) });
  const elsewhere = (at) => createSession(policy, { sharedStarts }).begin(refundAt(at), []);
  elsewhere("2026-11-01");
  elsewhere("2026-12-01");
  const live = [session.begin(refundAt("2026-12-01T10:00:00Z"), [])];
  elsewhere("2026-12-01T11:00:00Z");
  for (const at of ["2026-12-01T12:00:00Z", "2026-12-02", "2026-12-02T01:00:00Z"])
    live.push(session.begin(refundAt(at), []));

  const verdicts = live.map(({ verdict }) => verdict);
  expect(verdicts).toEqual(["allow", "deny", "allow", "deny"]);
  expect(events.flatMap(({ ext }) => ext?.shared ?? [])).toHaveLength(2);
  expect([...replay(policy, events)].map(({ decision }) => decision.verdict)).toEqual(verdicts);
  const interpreter = new Interpreter(analysed(threeADay));
  const interpreted = Array.from(
    checksAmong(events),
    ({ checkFacts }) => interpreter.decide(interpreter.modelOf(checkFacts))[0].verdict,
  );
  expect(interpreted).toEqual(verdicts);
  expect((await explain(threeADay, events)).actions[0].decision.verdict).toBe("deny");
});

test("a candidate's window shares starts that the policy in force does not ask for", async () => {
  const open = await compiled("IsAuthorized(i) :- Actions(i, _).");
  const sharedStarts = new SharedStarts();
  const decisions = [1, 2, 3, 4].map(() =>
    createSession(open, { sharedStarts, candidate: policy }).begin(refund("7"), []),
  );
  expect(allowed(decisions)).toBe(4);
  expect(decisions.map(({ candidate }) => candidate?.verdict)).toEqual([
    undefined,
    undefined,
    undefined,
    "deny",
  ]);
});

test("a budget that is not shared makes a policy that asks for nothing", async () => {
  const local = await compiled(threeADay.replace(/Budget_Shared.*/, ""));
  expect([policy.shares, local.shares]).toEqual([true, undefined]);
  expect(allowed([1, 2, 3, 4].map(() => createSession(local).begin(refund("7"), [])))).toBe(4);
});
