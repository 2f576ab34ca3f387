import {
  type CodeAction,
  CodeActionKind,
  type Diagnostic,
  DiagnosticSeverity,
  type Range,
  TextEdit,
} from "vscode-languageserver";
import type { Diagnostic as Finding, Outline } from "../compiler/index.ts";
import { pathOf, rangeOf } from "./places.ts";

function diagnosticOf(finding: Finding): Diagnostic {
  const { code, severity, message, help } = finding;
  return {
    range: rangeOf(finding),
    severity: severity === "error" ? DiagnosticSeverity.Error : DiagnosticSeverity.Warning,
    code,
    source: "sasy",
    message: help === undefined ? message : `${message}\nhelp: ${help}`,
  };
}

/** An error in an included file stops every warning, so the file's reader is told of it too. */
export function diagnosticsIn(file: string, { diagnostics, files }: Outline): Diagnostic[] {
  const own = diagnostics.filter((finding) => finding.file === file).map(diagnosticOf);
  const elsewhere = diagnostics.find((finding) => finding.file !== file && finding.severity === "error");
  if (!elsewhere || files[0] !== file) return own;
  const message = `${elsewhere.file}:${elsewhere.line}: ${elsewhere.message}`;
  return [...own, diagnosticOf({ ...elsewhere, message, line: 1, column: 1, length: 1 })];
}

export function fixesIn(uri: string, { start, end }: Range, { diagnostics }: Outline): CodeAction[] {
  const file = pathOf(uri);
  const near = diagnostics.filter(
    (found) => found.file === file && start.line < found.line && found.line <= end.line + 1,
  );
  return near.flatMap((finding) => {
    const { replacement, severity, code, line, excerpt } = finding;
    const fix = (title: string, edit: TextEdit, isPreferred: boolean): CodeAction => ({
      title,
      kind: CodeActionKind.QuickFix,
      diagnostics: [diagnosticOf(finding)],
      isPreferred,
      edit: { changes: { [uri]: [edit] } },
    });
    const silencer = `${/^[ \t]*/.exec(excerpt)?.[0]}// sasy-ignore ${code}\n`;
    return [
      ...(replacement === undefined
        ? []
        : [fix(`Replace with \`${replacement}\``, TextEdit.replace(rangeOf(finding), replacement), true)]),
      ...(severity === "warning"
        ? [fix(`Silence ${code} here`, TextEdit.insert({ line: line - 1, character: 0 }, silencer), false)]
        : []),
    ];
  });
}
