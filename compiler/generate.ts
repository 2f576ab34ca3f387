// From core rules to the text of a module.
import type { Program } from "./core/program.ts";
import { emitModule } from "./emit/module.ts";
import { transpile } from "./emit/transpile.ts";
import { planProgram } from "./strategies/index.ts";

export type Language = "ts" | "js";

export interface Generated {
  readonly code: string;
  /** For JavaScript: the `.d.ts` file that goes with it. */
  readonly declarations?: string;
}

export function generate(program: Program, language: Language): Generated {
  const module = emitModule(planProgram(program));
  return language === "ts"
    ? { code: module.typescript }
    : { code: transpile(module.typescript, "esm"), declarations: module.declarations() };
}
