import { afterEach, expect, test, vi } from "vitest";
import { createSession, replay } from "../index.ts";
import { secondsIn } from "../input/time.ts";
import { checksIn } from "../log/checks.ts";
import { compiled } from "../testing/policies.ts";

const policy = await compiled("IsAuthorized(i) :- Actions(i, _).");
const noon = Date.UTC(2026, 11, 1, 12) / 1000;
const timesIn = (events) => [...checksIn(events)].map(({ request }) => request.now());
const logged = (given = policy, options = {}) => {
  const events = [];
  return { events, session: createSession(given, { ...options, onEvent: (event) => events.push(event) }) };
};

afterEach(() => vi.restoreAllMocks());

test.each([
  ["2026-12-01", noon - 43_200],
  ["2026-12-01 12:00:00", noon],
  ["2026-12-01T12:00:00.999Z", noon],
  ["2026-12-01T13:30:00+0130", noon],
  ["2026-12-01T07:00:00-05:00", noon],
  ["0001-01-01", -62_135_596_800],
  ["2026-02-30", Number.NaN],
  ["2026-13-01", Number.NaN],
  ["2026-12-01T24:00:00Z", Number.NaN],
  ["1 December 2026", Number.NaN],
])("the time %s is %d", (text, seconds) => {
  expect(secondsIn(text)).toBe(seconds);
});

test("an action's time is logged on the line, where every release reads it", () => {
  const { events, session } = logged();
  session.check({ tool: "t", at: new Date(noon * 1000 + 999) }, []);
  session.checkAll([{ tool: "t" }, { url: "https://a.test", at: "2026-12-01T12:00:01Z" }], []);
  expect(timesIn(events)).toEqual([noon, noon + 1]);
  expect(events[1].action).toEqual({ tool: "t", args: {} });
});

test.each([["soon"], [new Date(Number.NaN)], [new Date(8e15)], [noon], [null]])(
  "`at: %s` is denied",
  (at) => {
    const { events, session } = logged();
    const { verdict, reasons } = session.check({ tool: "t", at }, []);
    expect([verdict, reasons[0].kind]).toEqual(["deny", "error"]);
    expect(reasons[0].message).toContain("`at` must be a Date");
    expect([...replay(policy, events)][0].decision.verdict).toBe("deny");
  },
);

test("a batch has one time", () => {
  const actions = ["2026-12-01", "2026-12-02", "2026-12-01T00:00:00Z"].map((at) => ({ tool: "t", at }));
  const decisions = createSession(policy).checkAll(actions, []);
  expect(decisions.map(({ verdict }) => verdict)).toEqual(["allow", "deny", "allow"]);
});

test("a line's time may be a number, and one that cannot be read matters only to a rule that reads it", () => {
  const log = (...times) => [
    { type: "session" },
    ...times.map((at) => ({ type: "check", action: { tool: "t" }, inputs: [], at })),
  ];
  expect(timesIn(log(noon, noon * 1000 + 5))).toEqual([noon, noon]);
  expect([...replay(policy, log("Tuesday"))][0].decision.verdict).toBe("allow");
  expect(() => timesIn(log("Tuesday"))).toThrow("the line's `at` must be");
});

test("a policy that does not ask for the time never reads the clock", () => {
  const { events, session } = logged();
  const clock = vi.spyOn(Date, "now");
  session.begin({ tool: "t" }, []);
  expect(clock).not.toHaveBeenCalled();
  expect(events.filter(({ at }) => at !== undefined)).toEqual([]);
});

test("an approval outlasts the time at which it was asked for", async () => {
  const session = createSession(
    await compiled(`IsAuthorized(i) :- Actions(i, _). DenialReason(i, "ask", "Sure?", "") :- Actions(i, _).`),
  );
  const { id } = session.begin({ tool: "t", at: "2026-12-01" }, []);
  session.answer(id, { approved: true });
  expect(session.begin({ tool: "t", at: "2026-12-02" }, []).verdict).toBe("allow");
});

test("a fact that no rule reads gets one warning, with the nearest name", () => {
  const reading = { ...policy, facts: ["region", "refunds_today"] };
  const onWarning = vi.fn();
  const metadata = [
    ["refundsToday", "2"],
    ["region", "eu"],
  ];
  for (const given of [reading, reading, { ...policy, facts: undefined }])
    createSession(given, { onWarning }).check({ tool: "t", metadata }, []);
  expect(onWarning.mock.calls).toEqual([
    [expect.stringMatching(/reads the fact `refundsToday`; the nearest .* is `refunds_today`$/)],
  ]);
});

test("an approval holds though its reason names the time, but not for a reason that time has added", async () => {
  const aging = await compiled(`IsAuthorized(i) :- Actions(i, _).
    DenialReason(i, "ask", cat("It is ", to_string(now)), "") :- Actions(i, _), Now(now).
    DenialReason(i, "ask", "It is late", "") :- Actions(i, _), Now(now), now > @time("2027-01-01").`);
  const session = createSession(aging);
  const begin = (at) => session.begin({ tool: "t", at }, []);
  const { id } = begin("2026-12-01");
  expect(begin("2026-12-02").id).toBe(id);
  session.answer(id, { approved: true });
  expect(begin("2026-12-03").verdict).toBe("allow");
  session.answer(begin("2026-12-04").id, { approved: true });
  expect(begin("2027-01-02").verdict).toBe("ask");
});
