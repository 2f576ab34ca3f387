import fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import type { Decision } from "../../runtime/decision.ts";
import { thresholds } from "../../runtime/evaluator/thresholds.ts";
import { analyse } from "../check/index.ts";
import type { Program } from "../core/program.ts";
import { describePlan } from "../strategies/index.ts";
import { compareDecisions, compareRows } from "./compare.ts";
import { type Case, minimise } from "./minimise.ts";
import { datalogPrograms, policies, policiesOfAlternatives } from "./programs.ts";
import { runs, timeout } from "./runs.ts";
import { sessions } from "./sessions.ts";

/** The outcome, or nothing for a program with errors. A disagreement is thrown at its smallest. */
async function agreed<Outcome>(
  start: Case,
  prelude: boolean,
  compare: (program: Program, events: Case["events"]) => Promise<Outcome>,
) {
  const run = async ({ source, events }: Case) => {
    const { program } = analyse(source, { file: "policy.dl", prelude });
    return program && compare(program, events);
  };
  const faultIn = (candidate: Case) =>
    run(candidate).then(
      () => undefined,
      (error: Error) => error,
    );
  try {
    return await run(start);
  } catch {
    const smallest = await minimise(start, async (candidate) => (await faultIn(candidate)) !== undefined);
    const lines = smallest.events.map((event) => JSON.stringify(event));
    throw new Error([smallest.source, ...lines].join("\n"), { cause: await faultIn(smallest) });
  }
}

function share<Item>(items: readonly Item[], holds: (item: Item) => unknown) {
  return items.filter(holds).length / items.length;
}

test("generated code decides as the interpreter does", { timeout }, async () => {
  const outcomes: (Decision[] | undefined)[] = [];
  const property = fc.asyncProperty(policies(), sessions(), sessions(), async (source, first, second) => {
    outcomes.push(await agreed({ source, events: [...first, ...second] }, true, compareDecisions));
  });
  await fc.assert(property, runs(200));

  const compiled = outcomes.filter((outcome) => outcome !== undefined);
  expect(compiled.length / outcomes.length).toBeGreaterThan(0.9);
  const varied = (decisions: Decision[]) =>
    new Set(decisions.map(({ reasons }) => JSON.stringify(reasons.filter(({ rule }) => rule)))).size > 2;
  expect(share(compiled, varied)).toBeGreaterThan(0.6);
  const decisions = compiled.flat();
  for (const verdict of ["allow", "ask", "deny"]) {
    expect(share(decisions, (decision) => decision.verdict === verdict)).toBeGreaterThan(0.1);
  }
  const failed = ({ reasons }: Decision) =>
    reasons.some(({ kind, message }) => kind === "error" && !message.includes("JSON object"));
  expect(share(decisions, failed)).toBeGreaterThan(0.02);
});

test("groups of alternatives and shared helpers decide as the interpreter does", { timeout }, async () => {
  const outcomes: (Decision[] | undefined)[] = [];
  const property = fc.asyncProperty(policiesOfAlternatives(), sessions(), async (source, events) => {
    outcomes.push(await agreed({ source, events }, true, compareDecisions));
  });
  await fc.assert(property, runs(150));

  expect(share(outcomes, (outcome) => outcome)).toBeGreaterThan(0.9);
  const decisions = outcomes.flatMap((outcome) => outcome ?? []);
  for (const verdict of ["allow", "ask", "deny"])
    expect(share(decisions, (decision) => decision.verdict === verdict)).toBeGreaterThan(0.1);
});

test("walks, frontiers and folds decide as the interpreter does, by every method", { timeout }, async () => {
  const usual = { ...thresholds };
  onTestFinished(() => void Object.assign(thresholds, usual));
  // Short sessions meet the sets only if these are used from the first row, and their cap only if it is low.
  const withSets = { ...usual, frontierRows: 0, totalsRows: 0 };
  const settings = fc.constantFrom(
    withSets,
    withSets,
    { ...withSets, lineageBytes: 0, lineageBytesPerMessage: 8 },
    usual,
  );
  const plans: string[] = [];
  const parameters = runs(150);
  const sources = policies({ strategies: true });
  const property = fc.asyncProperty(
    sources,
    sessions(),
    sessions(),
    settings,
    async (source, first, second, setting) => {
      Object.assign(thresholds, setting);
      await agreed({ source, events: [...first, ...second] }, true, (program, events) => {
        plans.push(JSON.stringify(describePlan(program)));
        return compareDecisions(program, events);
      });
    },
  );
  await fc.assert(property, parameters);

  expect(plans.length / parameters.numRuns).toBeGreaterThan(0.9);
  for (const strategy of ["walk: ", "frontier: ", " leaves", "fold: ", "worked out whole"])
    expect(
      share(plans, (plan) => plan.includes(strategy)),
      strategy,
    ).toBeGreaterThan(0.04);
});

test("generated code gives the interpreter's rows for plain Datalog", { timeout }, async () => {
  const outcomes: Awaited<ReturnType<typeof compareRows>>[] = [];
  const parameters = runs(150);
  const property = fc.asyncProperty(datalogPrograms(), async (source) => {
    const outcome = await agreed({ source, events: [] }, false, compareRows);
    if (outcome) outcomes.push(outcome);
  });
  await fc.assert(property, parameters);

  expect(outcomes.length / parameters.numRuns).toBeGreaterThan(0.9);
  expect(share(outcomes.flat(), ({ rows }) => rows > 0)).toBeGreaterThan(0.3);
  expect(share(outcomes.flat(), ({ doubtful }) => doubtful)).toBeGreaterThan(0.02);
});
