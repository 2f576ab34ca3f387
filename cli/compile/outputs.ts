import { existsSync } from "node:fs";
import type { Program } from "../../compiler/core/program.ts";
import { generatedMarker } from "../../compiler/emit/marker.ts";
import { InputError } from "../../frame/errors.ts";
import { readText, writeAtomically } from "../../frame/files.ts";

export interface Target {
  readonly language: "ts" | "js" | "souffle";
  readonly module: string;
  readonly declarations?: string;
}

export interface Output {
  readonly file: string;
  readonly text: string;
}

export type OutputState = "written" | "current" | "stale" | "missing";

export function targetOf(module: string): Target {
  if (/(?<!\.d)\.m?ts$/.test(module)) return { language: "ts", module };
  if (/\.m?js$/.test(module))
    return { language: "js", module, declarations: module.replace(/\.(m?)js$/, ".d.$1ts") };
  throw new InputError("the output must be a module ending in .ts, .mts, .js or .mjs", { file: module });
}

export function souffleTarget(policy: string, output: string | undefined): Target {
  return { language: "souffle", module: output ?? `${policy.replace(/\.dl$/, "")}.souffle.dl` };
}

/** The generator is slow to load, and a policy with errors never gets this far. */
export async function outputsOf(program: Program, target: Target): Promise<Output[]> {
  if (target.language === "souffle") {
    const { emitSouffle } = await import("../../compiler/souffle/index.ts");
    return [{ file: target.module, text: emitSouffle(program) }];
  }
  const { generate } = await import("../../compiler/generate.ts");
  const { code, declarations = "" } = generate(program, target.language);
  const module = { file: target.module, text: code };
  return target.declarations === undefined
    ? [module]
    : [module, { file: target.declarations, text: declarations }];
}

/** Git or an editor may have changed the line endings, which makes no module out of date. */
function onDisk(file: string): string | undefined {
  if (!existsSync(file)) return undefined;
  return readText(file)
    .replace(/^\uFEFF/, "")
    .replaceAll("\r\n", "\n");
}

export function stateOf({ file, text }: Output): OutputState {
  const existing = onDisk(file);
  if (existing === undefined) return "missing";
  return existing.trimEnd() === text.trimEnd() ? "current" : "stale";
}

export function requireGenerated({ file }: Output): void {
  if (onDisk(file)?.startsWith(generatedMarker) === false) {
    throw new InputError("sasy did not generate this file and will not overwrite it; move it, or use -o", {
      file,
    });
  }
}

/** JavaScript that an earlier `-o` wrote beside the policy, which a program may still be importing. */
export function outdatedJavaScript(policy: string, { hash }: Program): string[] {
  return [`${policy}.js`, `${policy}.mjs`].filter((module) => {
    const { declarations = "" } = targetOf(module);
    return onDisk(declarations)?.startsWith(generatedMarker) && onDisk(module)?.includes(hash) === false;
  });
}

/** A current file is left alone, so that whatever watches it does not rebuild. */
export function write(output: Output): OutputState {
  if (stateOf(output) === "current") return "current";
  writeAtomically(output.file, output.text);
  return "written";
}
