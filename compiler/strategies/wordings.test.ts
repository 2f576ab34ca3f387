// However an idea is worded, it gets the interpreter's answers, at a cost that the session's length does not change.
import fc from "fast-check";
import { afterEach, describe, expect, test } from "vitest";
import { Meter } from "../../runtime/evaluator/meter.ts";
import { createSession } from "../../runtime/index.ts";
import { generate } from "../generate.ts";
import { instantiate } from "../load.ts";
import { analysed } from "../testing/analysed.ts";
import { compareDecisions } from "../testing/compare.ts";
import { runs, timeout } from "../testing/runs.ts";
import { branchingSessions, turnsOf } from "../testing/turns.ts";
import { typeErrorsIn } from "../testing/type-check.ts";
import { preamble, wordings } from "../testing/wordings.ts";
import { describePlan } from "./index.ts";

const { spend } = Meter.prototype;
afterEach(() => {
  Meter.prototype.spend = spend;
});

/** The steps of catching up, for each message, and then of each turn with its check. */
function stepsAt(policy, messages) {
  let steps = 0;
  Meter.prototype.spend = function (count) {
    steps += count;
    spend.call(this, count);
  };
  const session = createSession(policy);
  const nextTurn = turnsOf((message) => session.record(message));
  const stepsOfTurns = (turns) => {
    steps = 0;
    for (let turn = 0; turn < turns; turn++) {
      const { action, inputs } = nextTurn();
      expect(session.check(action, inputs).reasons.filter(({ kind }) => kind === "error")).toEqual([]);
    }
    return steps / turns;
  };
  for (let turn = 0; turn < messages / 4; turn++) nextTurn();
  return { catchingUp: (4 * stepsOfTurns(4)) / messages, check: stepsOfTurns(40) };
}

describe.each(Object.entries(wordings))("%s", (_, ways) => {
  const programs = Object.entries(ways).map(([name, rules]) => [
    name,
    () => analysed(`${preamble}\n${rules}`),
  ]);

  test.each(programs)("%s, is flat, and the plan says so", async (_, programOf) => {
    const program = programOf();
    expect(describePlan(program).rules.filter(({ scan }) => scan)).toEqual([]);
    const policy = await instantiate(program);
    const [short, long] = [1_000, 16_000].map((messages) => stepsAt(policy, messages));
    // A set is a tree, which is one level deeper at the greater length.
    expect(long.check).toBeLessThanOrEqual(1.5 * short.check + 10);
    expect(long.check).toBeLessThan(400);
    expect(long.catchingUp).toBeLessThan(60);
  });

  test("gets the interpreter's answers in every wording", { timeout }, async () => {
    const events = [
      ...fc.sample(branchingSessions(20), runs(5)),
      ...fc.sample(branchingSessions(110), runs(1)),
    ].flat();
    const answers = [];
    for (const [, programOf] of programs)
      answers.push((await compareDecisions(programOf(), events)).map(({ verdict }) => verdict));
    for (const [place, own] of answers.entries()) expect(own, programs[place][0]).toEqual(answers[0]);
    expect(new Set(answers[0])).toEqual(new Set(["allow", "deny"]));
  });
});

test("the modules pass a strict type check", { timeout }, () => {
  const sources = Object.values(wordings).flatMap(Object.values);
  expect(typeErrorsIn(sources.map((rules) => generate(analysed(`${preamble}\n${rules}`), "ts").code))).toBe(
    "",
  );
});

test("a helper that can fail in one rule may compute in another what its caller does", async () => {
  const program = analysed(`
    IsAuthorized(i) :- Actions(i, _).
    Size(id, to_number(m.contents)) :- ToolFailed(id, "none", _), SentMessage(id, m).
    Size(id, strlen(a)) :- CurrentDepends(id), ToolResult(id, "pay", a), to_string(strlen(a)) != "0".
    DenialReason(i, "block", to_string(size), id) :- Actions(i, _), Size(id, size).`);
  const decisions = await compareDecisions(program, fc.sample(branchingSessions(40), runs(1)).flat());
  expect(decisions.map(({ verdict }) => verdict)).toContain("deny");
});
