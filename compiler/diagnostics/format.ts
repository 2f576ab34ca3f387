import { visibleLine } from "../../stdlib/text/visible.ts";
import type { Diagnostic } from "./diagnostic.ts";

/** How much of a long line is shown on each side of the fault, and of the fault itself. */
const shownCharacters = 100;

function shown(text: string): string {
  return visibleLine(text.replaceAll("\t", "    "));
}

function head(text: string): string {
  return text.length > shownCharacters ? `${shown(text.slice(0, shownCharacters))}…` : shown(text);
}

function tail(text: string): string {
  return text.length > shownCharacters ? `…${shown(text.slice(-shownCharacters))}` : shown(text);
}

/** A diagnostic as a terminal shows it, with no final line break. Hidden characters appear as their codes. */
export function formatDiagnostic(diagnostic: Diagnostic): string {
  const { file, line, column, severity, code, message, help, excerpt, length } = diagnostic;
  const start = column - 1;
  const before = tail(excerpt.slice(0, start));
  const fault = head(excerpt.slice(start, start + length));
  const after = head(excerpt.slice(start + length));
  const gutter = " ".repeat(String(line).length + 2);
  return [
    visibleLine(`${file}:${line}:${column}: ${severity}[${code}]: ${message}`),
    `  ${line} | ${before}${fault}${after}`.trimEnd(),
    `${gutter} | ${" ".repeat([...before].length)}${"^".repeat(Math.max(1, [...fault].length))}`,
    ...(help === undefined ? [] : [`${gutter} = help: ${visibleLine(help)}`]),
  ].join("\n");
}
