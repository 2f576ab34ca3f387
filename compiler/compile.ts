import { type AnalyseOptions, analyse } from "./check/index.ts";
import { compilerFault } from "./diagnostics/catalogue/files.ts";
import type { Diagnostic } from "./diagnostics/diagnostic.ts";
import { generate, type Language } from "./generate.ts";

export interface CompileOptions extends Omit<AnalyseOptions, "prelude" | "inspect"> {
  /** Default: `ts`. */
  readonly language?: Language;
}

export interface CompileResult {
  /** The module, whose default export is the policy. Absent if any diagnostic is an error. */
  readonly code?: string;
  /** For JavaScript: the `.d.ts` file that goes with it. */
  readonly declarations?: string;
  readonly diagnostics: Diagnostic[];
}

/** Whatever is wrong with the policy comes back as diagnostics, never as an exception. */
export function compile(source: string, options: CompileOptions = {}): CompileResult {
  if (typeof source !== "string") throw new TypeError("`compile` takes the policy's text, as a string");
  const { file = "policy.dl", language = "ts", readFile, denyWarnings } = options;
  const { program, diagnostics } = analyse(source, { file, readFile, denyWarnings });
  if (!program) return { diagnostics };
  try {
    return { ...generate(program, language), diagnostics };
  } catch (error) {
    const start = { file: { path: file, text: source }, start: 0, end: 0, line: 1, column: 1 };
    const cause = error instanceof Error ? error.message : String(error);
    return { diagnostics: [...diagnostics, compilerFault.at(start, { cause })] };
  }
}
