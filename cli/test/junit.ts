import { formatDiagnostic } from "../../compiler/diagnostics/format.ts";
import { counted, formatProblem } from "../../frame/output.ts";
import { visible } from "../../stdlib/text/visible.ts";
import type { SessionResult } from "./mismatch.ts";
import { formatMismatch, type Results } from "./results.ts";

/** `visible` has written out the controls, which XML cannot hold even as references. */
function escaped(text: string | number): string {
  return visible(String(text))
    .replace(/[\uFFFE\uFFFF]/g, "\uFFFD")
    .replace(/[<>&"]/g, (character) => `&#${character.charCodeAt(0)};`);
}

function element(name: string, attributes: Record<string, string | number>, content = ""): string {
  const written = Object.entries(attributes).map(([key, value]) => ` ${key}="${escaped(value)}"`);
  return `<${name}${written.join("")}${content === "" ? "/>" : `>${content}</${name}>`}\n`;
}

function testCase({ policy, file, line, name, failures }: SessionResult): string {
  const message = `${counted(failures.length, "expectation")} failed`;
  const text = escaped(failures.map(formatMismatch).join("\n\n"));
  const failure = failures.length === 0 ? "" : element("failure", { message }, text);
  return element(
    "testcase",
    { name: name ?? `session at line ${line}`, classname: `${policy} on ${file}`, file, line },
    failure,
  );
}

function errorCase(file: string, message: string, text: string): string {
  return element("testcase", { name: file, classname: file }, element("error", { message }, escaped(text)));
}

/** A session is a test case, and so is each error that kept sessions from running. */
export function formatJunit({ sessions, diagnostics, errors }: Results): string {
  const errorCases = [
    ...diagnostics
      .filter(({ severity }) => severity === "error")
      .map((diagnostic) => errorCase(diagnostic.file, diagnostic.message, formatDiagnostic(diagnostic))),
    ...errors.map((problem) => errorCase(problem.file ?? "sasy", problem.message, formatProblem(problem))),
  ];
  const totals = {
    name: "sasy",
    tests: sessions.length + errorCases.length,
    failures: sessions.filter(({ failures }) => failures.length > 0).length,
    errors: errorCases.length,
  };
  const suite = element("testsuite", totals, `\n${[...sessions.map(testCase), ...errorCases].join("")}`);
  return `<?xml version="1.0" encoding="UTF-8"?>\n${element("testsuites", totals, `\n${suite}`)}`;
}
