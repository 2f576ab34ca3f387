import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { instantiate } from "../compiler/load.ts";
import { createSession } from "../runtime/index.ts";
import { Samples } from "./measure/statistics.ts";
import { play, stepsOf } from "./measure/subject.ts";
import { interpret } from "./peers/interpreter.ts";
import { HandWrittenPayments } from "./peers/payments.ts";
import { programOf } from "./programs.ts";
import { fill } from "./report/document.ts";
import { targetTable } from "./report/targets.ts";
import { requireSame } from "./verdicts.ts";
import { scenarioNames } from "./workloads/scenarios.ts";
import { shapes } from "./workloads/shapes.ts";
import { eventsOf } from "./workloads/workload.ts";

const shapeNames = Object.keys(shapes);

describe("the workloads", () => {
  test.each(scenarioNames)(
    "of %s meet its rules, and are decided as the interpreter does",
    async (policy) => {
      const program = programOf(policy);
      const compiled = await instantiate(program);
      const decisions = shapeNames.flatMap((shape) => {
        const events = eventsOf({ policy, shape }, 100, 3);
        const decided = play(createSession(compiled), stepsOf(events));
        expect(decided).toEqual(Array.from(interpret(program, events), ({ decision }) => decision));
        return decided;
      });
      expect(decisions.map(({ verdict }) => verdict)).toEqual(expect.arrayContaining(["allow", "deny"]));
      expect(decisions.flatMap(({ reasons }) => reasons).filter(({ rule }) => !rule)).toEqual([]);
    },
  );

  test.each(shapeNames)("on %s have the length asked for, and no check twice", (shape) => {
    const events = eventsOf({ policy: "freshness", shape }, 1000, 10);
    const actions = events.filter(({ type }) => type === "check").map(({ action }) => JSON.stringify(action));
    expect(new Set(actions).size).toBe(10);
    expect(events.filter(({ type }) => type === "message").length / 1000).toBeCloseTo(1, 1);
  });

  test("have as many unkeyed rows at every length, unless they are to grow", () => {
    const settled = (size: number, growing: boolean) =>
      eventsOf({ policy: "payments", shape: "history", growing }, size, 0).filter(
        ({ resultOf }) => resultOf?.tool === "transfer",
      ).length;
    expect([settled(1000, false), settled(5000, false), settled(5000, true)]).toEqual([8, 8, 47]);
  });
});

test.each(shapeNames)(
  "the hand-written evaluator gives the generated one's decisions on %s",
  async (shape) => {
    const events = eventsOf({ policy: "payments", shape, growing: true }, 600, 100);
    const paid = events.find(({ resultOf }) => resultOf?.tool === "transfer");
    const actions = [
      paid.resultOf,
      { tool: "transfer" },
      { tool: "search" },
      { tool: "transfer_all" },
      { tool: "x" },
    ];
    const inputs = [events.at(-2).id];
    const steps = stepsOf([...events, ...actions.map((action) => ({ type: "check", action, inputs }))]);
    const generated = play(createSession(await instantiate(programOf("payments"))), steps);
    expect(play(new HandWrittenPayments(), steps)).toEqual(generated);
  },
);

describe("the report", () => {
  test("counts a slow kind of check that the median would hide", () => {
    const samples = new Samples();
    for (const [kind, time] of Object.entries({ first: 1, second: 1, slow: 100 })) samples.add(kind, time);
    expect(samples.summary()).toEqual({ cost: 34, p50: 1, p99: 100 });
  });

  test("judges a target by its worst finding, and never calls an unmeasured one met", () => {
    const rows = targetTable([
      { measure: "growth", where: "a", value: 1.5, unit: "×", bound: { atMost: 2 } },
      { measure: "growth", where: "b", value: 2.5, unit: "×", bound: { atMost: 2 } },
      { measure: "lead", value: 600, unit: "×", bound: { atLeast: 500 } },
      { measure: "peer", where: "no peer", unit: "×", bound: { atLeast: 3 } },
      { measure: "floor", value: Number.NaN, unit: "×", bound: { atMost: 2 } },
    ]);
    expect(rows.slice(1).map((row) => row.slice(2))).toEqual([
      ["2.5× (b)", "**missed** in 1 of 2"],
      ["600×", "met"],
      ["no peer", "not measured"],
      ["NaN×", "**missed**"],
    ]);
  });

  test("stops at a disagreement, or with nothing to compare", () => {
    expect(() => requireSame("peer", ["allow", "deny"], ["allow"])).toThrow("decides check 2 otherwise");
    expect(() => requireSame("peer", [], [])).toThrow("no check");
  });

  test("replaces only what is between its markers", () => {
    const page = readFileSync(new URL("../docs/performance.md", import.meta.url), "utf8");
    const [before, , after] = page.split(/<!-- \/?floor -->/);
    expect(fill(page, new Map([["floor", "$& 1"]]))).toBe(
      `${before}<!-- floor -->\n$& 1\n<!-- /floor -->${after}`,
    );
    expect(() => fill(page, new Map([["absent", ""]]))).toThrow("has no");
  });
});
