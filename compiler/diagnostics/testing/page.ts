// Writes docs/diagnostics.md, and the examples of errors that it leaves out.
import { markdownTable } from "markdown-table";
import { catalogue } from "../catalogue/index.ts";
import { relationUnknown } from "../catalogue/names.ts";
import type { Documented } from "../entry.ts";
import { formatDiagnostic } from "../format.ts";
import { fromFixture } from "./cases.ts";

const introduction = (): string => `# Errors and warnings

<!-- Generated from compiler/diagnostics/catalogue and fixtures/diagnostics: npx vitest run compiler/diagnostics -u -->

Use this page to look up a message from the compiler, such as this one:

\`\`\`text
${examplesOf(relationUnknown)}
\`\`\`

The word in square brackets is the message's code, which never changes, and \`help\` says how to mend the policy. One
run reports all of a policy's errors, and any error stops the compile.

A warning means that the policy compiles but may not do what you meant. The compiler looks for warnings once there are
no errors, and never in the standard library's files. It knows only common mistakes, so a policy with no warnings still
needs [tests](testing.md). \`--deny-warnings\` turns warnings into errors.

To silence a warning, name its code in a \`//\` comment directly above the rule or declaration, or on any of its lines.
\`sasy-ignore-file\` covers the whole file.

\`\`\`prolog
// sasy-ignore limit_miss_untested: the tool's schema rejects anything but an integer
Unauthorized(idx) :- Actions(idx, $CallTool("resize", args)), @json_get_int(args, "nodes") > 20.

// sasy-ignore-file relation_unused, variable_used_once
\`\`\`

The entries use the terms of the [language reference](language.md). The *prelude* is the
[built-in relations](relations.md).`;

/** Its line would be shown as a row of character codes. */
const unshown = "encoding_utf16";

const isError = ({ severity }: Documented): boolean => severity === "error";
const byCode = (a: Documented, b: Documented): number => a.code.localeCompare(b.code, "en");

function examplesOf({ code }: Documented): string[] {
  const [example] = (code !== unshown && fromFixture(code)) || [];
  return example ? [formatDiagnostic(example)] : [];
}

/** Whoever looks an error up has an example before them. Warnings are also read to learn what to avoid. */
function sectionOf(entries: readonly Documented[]): string[] {
  const errors = entries.filter(isError).map(({ code, explanation }) => [`\`${code}\``, explanation]);
  const table = markdownTable([["Error", "Cause"], ...errors], { alignDelimiters: false });
  const warnings = entries
    .filter((entry) => !isError(entry))
    .flatMap((entry) => [
      `### \`${entry.code}\``,
      `Warning. ${entry.explanation}`,
      ...examplesOf(entry).map((example) => `\`\`\`text\n${example}\n\`\`\``),
    ]);
  return errors.length > 0 ? [table, ...warnings] : warnings;
}

export function diagnosticsPage(): string {
  const sections = Object.entries(catalogue).flatMap(([subject, entries]) => [
    `## ${subject}`,
    ...sectionOf(entries.toSorted(byCode)),
  ]);
  return `${[introduction(), ...sections].join("\n\n")}\n`;
}

export function errorExamples(): string {
  return `${Object.values(catalogue).flat().filter(isError).sort(byCode).flatMap(examplesOf).join("\n\n")}\n`;
}
