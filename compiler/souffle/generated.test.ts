// Generated programs through Soufflé's own interpreter. Slow, so it runs only as `npm run test:souffle`.
import fc from "fast-check";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { analyse } from "../check/index.ts";
import { checksAmong } from "../interpreter/check-facts.ts";
import { type Case, minimise } from "../testing/minimise.ts";
import { datalogPrograms, policies } from "../testing/programs.ts";
import { runs } from "../testing/runs.ts";
import { sessions } from "../testing/sessions.ts";
import { emitSouffle } from "./index.ts";
import { SouffleRunner } from "./testing/run.ts";

/** As written, a program tests the checker and the lowering too. */
type Form = "as written" | "emitted" | "emitted policy";

const beyondSouffle = [
  // It stops at a failed operation even where a false literal beside it makes that harmless.
  "arithmetic exception",
  // The aggregate in recursion that docs/souffle.md describes.
  "has cyclic aggregation",
  // testing/functors.cpp has only the commonest functors.
  "cannot find user-defined operator",
];

describe.runIf(process.env.npm_lifecycle_event === "test:souffle")("Soufflé", { timeout: 0 }, () => {
  let runner: SouffleRunner;
  beforeAll(() => {
    runner = new SouffleRunner();
  });
  afterAll(() => runner.close());

  /** How many rows agreed at the last check, or nothing for a case that Soufflé cannot take. */
  function agreedRows({ source, events }: Case, form: Form) {
    const { program } = analyse(source, { file: "policy.dl", prelude: form === "emitted policy" });
    if (!program || program.functors.length > 0) return undefined;
    const lastCheck = events.findLastIndex(({ type }) => type === "check");
    const checkFacts = [...checksAmong(events.slice(0, lastCheck + 1))].at(-1)?.checkFacts;
    const text = form === "as written" ? source : emitSouffle(program);
    let outcome: ReturnType<SouffleRunner["compare"]>;
    try {
      outcome = runner.compare(program, checkFacts, text);
    } catch (error) {
      // Soufflé refuses, or aborts on, some aggregates that only the emitted form spares it.
      if (form === "as written") return undefined;
      if (beyondSouffle.some((words) => error.message.includes(words))) return undefined;
      throw error;
    }
    if (outcome === "failure") return undefined;
    expect(outcome.differences, text).toEqual({});
    return outcome.rows;
  }

  async function compareAll(cases: readonly Case[], form: Form) {
    const faultIn = (candidate: Case) => {
      try {
        agreedRows(candidate, form);
      } catch (error) {
        return error;
      }
    };
    const counts: (number | undefined)[] = [];
    for (const each of cases) {
      try {
        counts.push(agreedRows(each, form));
      } catch {
        const smallest = await minimise(each, async (candidate) => faultIn(candidate) !== undefined);
        const lines = smallest.events.map((event) => JSON.stringify(event));
        throw new Error([smallest.source, ...lines].join("\n"), { cause: faultIn(smallest) });
      }
    }
    const compared = counts.filter((rows) => rows !== undefined);
    console.log(`${form}: ${compared.length} of ${cases.length} programs compared`);
    expect(compared.filter((rows) => rows > 0).length).toBeGreaterThan(cases.length / 3);
  }

  test.each(["as written", "emitted"])("gives the interpreter's rows for plain Datalog, %s", async (form) => {
    const sources = fc.sample(datalogPrograms({ portable: true }), runs(200));
    await compareAll(
      sources.map((source) => ({ source, events: [] })),
      form,
    );
  });

  test("gives the interpreter's decisions for policies", async () => {
    const source = fc.oneof(policies({ portable: true }), policies());
    await compareAll(fc.sample(fc.record({ source, events: sessions() }), runs(300)), "emitted policy");
  });
});
