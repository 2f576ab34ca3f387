import { readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { catalogue } from "./catalogue/index.ts";
import { builtCases, fixtureFolder, fromFixture } from "./testing/cases.ts";
import { diagnosticsPage, errorExamples } from "./testing/page.ts";

const entries = Object.values(catalogue).flat();
const codes = entries.map(({ code }) => code).sort();

test("the index leaves out no part of the catalogue", () => {
  const parts = import.meta.glob(["./catalogue/*.ts", "!**/index.ts"], { eager: true });
  expect(new Set(Object.values(parts).flatMap(Object.values))).toEqual(new Set(entries));
});

test("every code has one case, and every case a code", () => {
  const files = readdirSync(fixtureFolder).map((name) => name.replace(/\.dl$/, ""));
  expect([...files, ...Object.keys(builtCases)].sort()).toEqual(codes);
});

test.each(entries)(
  "the case for $code gives that alone, on one line and with advice",
  ({ code, severity }) => {
    const found = fromFixture(code) ?? builtCases[code]();
    const message = expect.stringMatching(/^(?![A-Z][a-z]).*[^.]$/);
    expect(found).toMatchObject([{ code, severity, message, help: expect.any(String) }]);
  },
);

// These two files show each fixture's message, help and marked text, so they are also what those are held to.
test("docs/diagnostics.md is current", async () => {
  await expect(diagnosticsPage()).toMatchFileSnapshot("../../docs/diagnostics.md");
});

test("each error is worded as in testing/errors.txt", async () => {
  await expect(errorExamples()).toMatchFileSnapshot("./testing/errors.txt");
});
