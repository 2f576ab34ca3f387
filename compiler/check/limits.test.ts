import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { syntaxLimits } from "../../grammar/limits.ts";
import { projectRoot } from "../../testing/paths.ts";
import { analyse } from "./index.ts";
import { policyLimits } from "./limits.ts";
import { allowAll } from "./testing/findings.ts";

const repeat = (count, make, separator = "\n") =>
  Array.from({ length: count }, (_, at) => make(at)).join(separator);
const deny = (body) => `Unauthorized(i) :- Actions(i, _), ${body}.`;
const choices = (count) => repeat(count, (at) => `(HasRole("a${at}"); HasRole("b${at}"))`, ", ");
const codes = (text, options?) =>
  analyse(`${allowAll}\n${text}`, options).diagnostics.map(({ code }) => code);

test.each([
  ["alternatives", (n) => deny(choices(n)), 12, "alternatives_too_many"],
  [
    "heads",
    (n) => `${repeat(n, () => "Unauthorized(i)", ", ")} :- Actions(i, _), ${choices(10)}.`,
    4,
    "alternatives_too_many",
  ],
  [
    "aggregates",
    (n) => deny(repeat(n, () => "count : Current(_) > 1", ", ")),
    policyLimits.aggregates,
    "rule_too_complex",
  ],
  [
    "terms",
    (n) => `Wide(${repeat(n - 1, () => "1", ",")}).\n.output Wide`,
    policyLimits.terms,
    "rule_too_complex",
  ],
  ["files", (n) => repeat(n - 1, (at) => `#include "${at}.dl"`), policyLimits.files, "policy_too_large"],
])("%s are taken up to their limit, and refused past it", (_, policy, most, code) => {
  expect(codes(policy(most), { readFile: () => "" })).toEqual([]);
  expect(codes(policy(most + 1), { readFile: () => "" })).toEqual([code]);
});

// Written out, these would not fit in memory.
test.each([
  ["one rule", deny(choices(120))],
  ["a negation", deny(`!(${repeat(100, () => "HasPrincipal(), Current(_)", "; ")})`)],
  ["many rules", repeat(2000, () => deny(choices(12)))],
])("a blow-up in %s is refused before it is multiplied out", (_, text) => {
  expect(codes(text)).toEqual(["alternatives_too_many"]);
});

const length = 10_000;
const chain = repeat(length, (at) => `R${at + 1}(x) :- R${at}(x).`);

test.each([
  ["relations", `R0(x) :- Current(x).\n${chain}\n${deny(`R${length}(_)`)}`],
  ["relations in a ring", `R0(x) :- Actions(x, _); R${length}(x).\n${chain}\nUnauthorized(i) :- R7(i).`],
  ["subtypes", `.type T0 <: number\n${repeat(length, (at) => `.type T${at + 1} <: T${at}`)}`],
])("a long chain of %s needs no deep stack", (_, text) => {
  expect(codes(text)).toEqual([]);
});

test("the manual states each limit", () => {
  const manual = readFileSync(join(projectRoot, "docs", "language.md"), "utf8").split("\n## Limits\n")[1];
  const stated = [...manual.matchAll(/\| ([\d,]+) \|$/gm)].map(([, figure]) =>
    Number(figure.replaceAll(",", "")),
  );
  expect(stated.sort()).toEqual([...Object.values(syntaxLimits), ...Object.values(policyLimits)].sort());
});
