import { spawnSync } from "node:child_process";
import { join } from "node:path";
import { projectRoot } from "../../testing/paths.ts";

/** Runs the TypeScript compiler as a demanding user would. */
export function strictTsc(cwd: string, ...args: string[]) {
  const tsc = join(projectRoot, "node_modules", "typescript", "bin", "tsc");
  const flags = [
    "--strict",
    "--noUnusedLocals",
    "--noUncheckedIndexedAccess",
    "--module",
    "nodenext",
    "--target",
    "es2022",
  ];
  const { status, stdout } = spawnSync(process.execPath, [tsc, ...flags, ...args], { cwd, encoding: "utf8" });
  return { status, stdout };
}
