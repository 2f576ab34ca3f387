import type { Analysis } from "../compiler/check/index.ts";
import { analyseFile } from "./policy.ts";
import type { Reads } from "./watch.ts";

export interface CheckingOptions {
  readonly tools?: string;
  readonly denyWarnings?: boolean;
}

/** Gives the function that analyses a policy under the options that `compile` and `test` share. */
export async function policyChecker(
  { tools, denyWarnings }: CheckingOptions,
  reads: Reads,
): Promise<(file: string) => Analysis> {
  if (tools !== undefined) reads(tools);
  const inspect = tools === undefined ? undefined : (await import("./tools.ts")).toolsInspector(tools);
  return (file) => {
    reads(file);
    const analysed = analyseFile(file, { denyWarnings, inspect });
    for (const included of analysed.files) reads(included);
    return analysed;
  };
}
