import { analyse } from "../check/index.ts";
import type { Program } from "../core/program.ts";
import { formatDiagnostic } from "../diagnostics/format.ts";

/** The program of a policy that must have no errors. */
export function analysed(source: string, options: Parameters<typeof analyse>[1] = {}): Program {
  const { program, diagnostics } = analyse(source, { file: "policy.dl", ...options });
  if (!program) throw new Error(diagnostics.map((diagnostic) => formatDiagnostic(diagnostic)).join("\n"));
  return program;
}
