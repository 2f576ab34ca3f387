// Writes docs/diagnostics.md.
import { catalogue } from "../catalogue/index.ts";
import type { Documented } from "../entry.ts";
import { formatDiagnostic } from "../format.ts";
import { fromFixture } from "./cases.ts";

const introduction = `# Errors and warnings

<!-- Generated from compiler/diagnostics/catalogue and fixtures/diagnostics: npx vitest run compiler/diagnostics -u -->

A diagnostic gives the place, a code that never changes, what is wrong and, under \`help\`, how to mend it. One run
reports all of a policy's errors, and an error stops the compile. Warnings are looked for once there are no errors;
[language.md](language.md#warnings) says how to silence one, or to make them all errors.`;

/** Its line would be shown as a row of character codes. */
const unshown = "encoding_utf16";

function entryOf({ code, severity, explanation }: Documented): string[] {
  const [example] = (code !== unshown && fromFixture(code)) || [];
  const shown = example ? [`\`\`\`text\n${formatDiagnostic(example)}\n\`\`\``] : [];
  return [`### \`${code}\``, `${severity === "error" ? "Error" : "Warning"}. ${explanation}`, ...shown];
}

export function diagnosticsPage(): string {
  const sections = Object.entries(catalogue).flatMap(([subject, entries]) => [
    `## ${subject}`,
    ...entries.toSorted((a, b) => a.code.localeCompare(b.code, "en")).flatMap(entryOf),
  ]);
  return `${[introduction, ...sections].join("\n\n")}\n`;
}
