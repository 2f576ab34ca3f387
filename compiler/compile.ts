import { type AnalyseOptions, analyse } from "./check/index.ts";
import { compilerFault } from "./diagnostics/catalogue/files.ts";
import type { Diagnostic } from "./diagnostics/diagnostic.ts";
import { transpile } from "./emit/transpile.ts";
import { generate, type Language } from "./generate.ts";
import { type PolicyUses, usesOf } from "./uses.ts";

export interface CompileOptions extends Omit<AnalyseOptions, "prelude" | "inspect"> {
  /** Default: `ts`. Unlike a module of `js`, one of `commonjs` can be loaded and later freed. */
  readonly language?: Language | "commonjs";
}

export interface CompileResult {
  /** The module, whose default export is the policy. Absent if any diagnostic is an error. */
  readonly code?: string;
  /** For JavaScript: the `.d.ts` file that goes with it. */
  readonly declarations?: string;
  /** Present with `code`. */
  readonly uses?: PolicyUses;
  readonly diagnostics: Diagnostic[];
}

/** Whatever is wrong with the policy comes back as diagnostics, never as an exception. */
export function compile(source: string, options: CompileOptions = {}): CompileResult {
  if (typeof source !== "string") throw new TypeError("`compile` takes the policy's text, as a string");
  const { file = "policy.dl", language = "ts", readFile, confined, denyWarnings } = options;
  const { program, diagnostics } = analyse(source, { file, readFile, confined, denyWarnings });
  if (!program) return { diagnostics };
  try {
    const generated =
      language === "commonjs"
        ? { code: transpile(generate(program, "ts").code, language) }
        : generate(program, language);
    return { ...generated, uses: usesOf(program), diagnostics };
  } catch (error) {
    const start = { file: { path: file, text: source }, start: 0, end: 0, line: 1, column: 1 };
    const cause = error instanceof Error ? error.message : String(error);
    return { diagnostics: [...diagnostics, compilerFault.at(start, { cause })] };
  }
}
