import type { SyntaxProblem } from "../../grammar/problem.ts";
import * as catalogue from "./catalogue/syntax.ts";
import type { Diagnostic } from "./diagnostic.ts";
import type { Entry } from "./entry.ts";

type CamelCase<Code> = Code extends `${infer Head}_${infer Tail}`
  ? `${Head}${Capitalize<CamelCase<Tail>>}`
  : Code;

// The type makes a problem without an entry a build error.
const entries: Record<CamelCase<SyntaxProblem["code"]>, Entry<never>> = catalogue;

export function syntaxDiagnostic({ code, span, details }: SyntaxProblem): Diagnostic {
  const entry = Object.values(entries).find((candidate) => candidate.code === code);
  return (entry as Entry<typeof details>).at(span, details);
}
