import { symlinkSync } from "node:fs";
import { join, relative } from "node:path";
import { expect, test } from "vitest";
import { project } from "../../cli/testing/project.ts";
import { analyse } from "./index.ts";
import { allowAll, marked } from "./testing/findings.ts";

const rules = '// @reason: No\nUnauthorized(i) :-\n  Actions(i, a),\n  IsTool(a, "x").\n';

function analyseIn(files, text) {
  const { folder } = project(files);
  return { folder, ...analyse(text, { file: join(folder, "policy.dl") }) };
}

test("an include is found from the file that names it, and read once", () => {
  const { folder } = project({
    "lib/a.dl": '.include "b.dl"\n#include "../policy.dl"',
    "lib/b.dl": `#include "a.dl"\n.decl Once()\n.output Once\n${rules}`,
  });
  symlinkSync(join(folder, "lib"), join(folder, "link"), "junction");
  const text = `#include "lib/a.dl"\n#include "./lib/b.dl"\n#include "link/b.dl"\n${allowAll}`;
  const { program, diagnostics, files } = analyse(text, { file: join(folder, "policy.dl") });
  expect(diagnostics).toEqual([]);
  expect(files.map((file) => relative(folder, file))).toEqual([
    "policy.dl",
    join("lib", "a.dl"),
    join("lib", "b.dl"),
  ]);
  expect(program.rules.flatMap(({ source }) => (source.authored ? source.file : []))).toEqual([
    "lib/b.dl",
    "policy.dl",
  ]);
});

test.each([
  ["a byte order mark", `\uFEFF${rules}`],
  ["CRLF", rules.replaceAll("\n", "\r\n")],
  ["CR", rules.replaceAll("\n", "\r")],
  ["tabs", rules.replaceAll("  ", "\t").replace("// ", "//\t").replace(": No", ":\tNo\t")],
  ["blank lines", `\n\n${rules.replace(",\n", ",\n\n")}\n\n`],
  ["no last newline", rules.trimEnd()],
])("%s changes nothing, in a policy or an include", (_, text) => {
  const meaningOf = ({ program, diagnostics }) =>
    JSON.stringify([diagnostics, program.rules], (key, value) =>
      /^(span|standsFor|file)$/.test(key) ? undefined : value,
    );
  const clean = meaningOf(analyse(`${rules}\n${allowAll}`));
  expect(meaningOf(analyse(`${text}\n${allowAll}`))).toBe(clean);
  expect(meaningOf(analyseIn({ "a.dl": text }, `#include "a.dl"\r\n${allowAll}`))).toBe(clean);
});

test("a byte order mark does not move the marks on the first line", () => {
  expect(marked("\uFEFFIsAuthorized(i) :- Action(i, _).")).toEqual(["relation_unknown Action"]);
});

test.each([
  ["UTF-16", { "a.dl": Buffer.from("\uFEFFListed().", "utf16le") }, "encoding_utf16", "a.dl"],
  ["missing", {}, "include_unreadable", "policy.dl"],
  ["a folder", { "a.dl/b.dl": "" }, "include_unreadable", "policy.dl"],
])("an include that is %s is one error, and what it may define is none", (_, files, code, file) => {
  const { folder, diagnostics } = analyseIn(
    files,
    '#include "a.dl"\nIsAuthorized(i) :- Actions(i, _), Listed().',
  );
  expect(diagnostics).toMatchObject([{ code, file: join(folder, file) }]);
});

test("common_policy.dl is never read, and is mentioned only if it exists", () => {
  const text = `#include "lib/common_policy.dl"\n${allowAll}`;
  expect(analyseIn({}, text).diagnostics).toEqual([]);
  const { program, diagnostics } = analyseIn({ "lib/common_policy.dl": "not a policy" }, text);
  expect(program).toBeDefined();
  expect(diagnostics).toMatchObject([{ code: "include_ignored" }]);
});

test.each(["sasy/prelude.dl", "sasy/../package.json", "sasy/catalogue.ts"])("<%s> is no module", (path) => {
  expect(marked(`#include <${path}>`)).toEqual([`library_unknown #include <${path}>`]);
});

test("the hash follows the text of an include", () => {
  const hashWith = (text) => analyse(`#include "a.dl"\n${allowAll}`, { readFile: () => text }).program.hash;
  expect(hashWith(rules.replaceAll("\n", "\r\n"))).toBe(hashWith(rules));
  expect(hashWith(rules.replace('"x"', '"y"'))).not.toBe(hashWith(rules));
});
