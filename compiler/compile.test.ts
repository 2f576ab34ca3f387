import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { project } from "../cli/testing/project.ts";
import { createSession } from "../runtime/index.ts";
import { projectRoot } from "../testing/paths.ts";
import { compile, loadPolicy, PolicyError } from "./index.ts";

const approval = readFileSync(join(projectRoot, "fixtures", "approval", "policy.dl"), "utf8");
const allowAll = "IsAuthorized(idx) :- Actions(idx, _).\n";

test("the same policy gives the same bytes, wherever it lies and however its lines end", () => {
  const { code, diagnostics } = compile(approval, { file: "policy.dl" });
  expect(diagnostics).toEqual([]);
  expect(code).toContain("export default policy;");
  expect(compile(`\uFEFF${approval.replaceAll("\n", "\r\n")}`, { file: "/srv/app/policy.dl" }).code).toBe(
    code,
  );
});

test("every rule stands in the module as a comment, with its line", () => {
  const { code } = compile(approval);
  const ruleLines = approval
    .split("\n")
    .flatMap((line, index) => (line.includes(":-") ? [[line, index + 1]] : []));
  expect(ruleLines.length).toBeGreaterThan(2);
  for (const [line, number] of ruleLines) {
    expect(code).toMatch(new RegExp(`policy\\.dl:${number}\\n`));
    expect(code).toContain(`// | ${line}`);
  }
  expect(code).not.toMatch(/: any\b|\beval\(|new Function/);
});

test("a module imports only the families that it calls", () => {
  const familiesOf = (source) =>
    [...compile(source).code.matchAll(/"sasy\/stdlib\/(\w+)"/g)].map(([, name]) => name);
  expect(familiesOf(allowAll)).toEqual([]);
  const rule = 'Unauthorized(i) :- Actions(i, $CallTool(_, a)), @json_get_str(a, "to") = "all".';
  expect(familiesOf(allowAll + rule)).toEqual(["json"]);
});

test("JavaScript comes with declarations that ask for the policy's functors", () => {
  const source = `${allowAll}.functor risk(tool: symbol): number
    Unauthorized(i) :- Actions(i, $CallTool(tool, _)), @risk(tool) > 1.`;
  const { code, declarations } = compile(source, { language: "js" });
  expect(code).not.toContain("interface Functors");
  expect(declarations).toContain("readonly risk: (tool: string) => number;");
});

test("an error gives diagnostics and no code", () => {
  expect(compile("IsAuthorized(i) :- Action(i, _).")).toEqual({
    diagnostics: [expect.objectContaining({ code: "relation_unknown", line: 1, column: 20 })],
  });
});

test("loadPolicy takes a path or a URL, and throws the diagnostics", async () => {
  const { folder } = project({ "good.dl": allowAll, "bad.dl": "IsAuthorized(i) :- Action(i, _)." });
  for (const file of [join(folder, "good.dl"), pathToFileURL(join(folder, "good.dl"))]) {
    expect(createSession(await loadPolicy(file)).check({ tool: "any" }, []).verdict).toBe("allow");
  }
  const error = await loadPolicy(join(folder, "bad.dl")).catch((thrown) => thrown);
  expect(error).toBeInstanceOf(PolicyError);
  expect(error.message).toContain("bad.dl:1:20: error[relation_unknown]");
  expect(error.diagnostics).toHaveLength(1);
});
