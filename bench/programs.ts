import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { analyse } from "../compiler/check/index.ts";
import type { Program } from "../compiler/core/program.ts";
import { generate } from "../compiler/generate.ts";
import { PolicyError } from "../compiler/load.ts";
import { moduleOf, outputFolder, sourceOf } from "./places.ts";

export function programOf(policy: string, source = readFileSync(sourceOf(policy), "utf8")): Program {
  const { program, diagnostics } = analyse(source, { file: `${policy}.dl` });
  if (!program) throw new PolicyError(diagnostics);
  return program;
}

/** Writes the module that `sasy compile -o POLICY.js` would. */
export function writeModule(policy: string, source?: string): void {
  mkdirSync(outputFolder, { recursive: true });
  writeFileSync(moduleOf(policy), generate(programOf(policy, source), "js").code);
}
