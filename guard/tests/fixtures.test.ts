import { expect, test } from "vitest";
import { runSasy } from "../../cli/testing/project.ts";

test("the fixtures pass with no warning, and every rule of the guard's policy fires in them", async () => {
  const { status, stdout } = await runSasy([
    "test",
    "fixtures/guard",
    "--coverage",
    "--deny-warnings",
    "--json",
  ]);
  const { failures, diagnostics, coverage } = JSON.parse(stdout);
  expect({ status, failures, diagnostics }).toEqual({ status: 0, failures: [], diagnostics: [] });
  const [{ rules, incomplete }] = coverage;
  expect(rules.length).toBeGreaterThan(50);
  expect(incomplete).toBe(0);
  expect(rules.filter(({ fired }) => fired === 0).map(({ file, line }) => `${file}:${line}`)).toEqual([]);
}, 300_000);
