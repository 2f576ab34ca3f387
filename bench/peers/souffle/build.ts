// Compiles a policy with Soufflé and g++. That takes about a minute, so the results are cached.
import { execFileSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import type { Program } from "../../../compiler/core/program.ts";
import { emitSouffle } from "../../../compiler/souffle/index.ts";
import { functorSource, type Installation } from "../../../compiler/souffle/testing/installation.ts";
import { progress } from "../../section.ts";

const cacheFolder = join(process.env.XDG_CACHE_HOME || join(homedir(), ".cache"), "sasy-bench");
const driverSource = fileURLToPath(new URL("driver.cpp", import.meta.url));

export function gccVersion(): string {
  return execFileSync("g++", ["-dumpfullversion"], { encoding: "utf8" }).trim();
}

/** From Soufflé text to the object file `output`, in `folder`. */
export function compileProgram({ flags }: Installation, text: string, folder: string): void {
  writeFileSync(join(folder, "policy.dl"), text);
  execFileSync("souffle", ["--no-warn", "--generate=policy.cpp", "policy.dl"], {
    cwd: folder,
    stdio: "pipe",
  });
  execFileSync("g++", [...flags, "-w", "-D__EMBEDDED_SOUFFLE__", "-c", "policy.cpp", "-o", "output"], {
    cwd: folder,
  });
}

/** The file that `make` writes as `output`, made anew only when `content` or a tool has changed. */
function cached(
  souffle: Installation,
  name: string,
  content: string,
  make: (folder: string) => void,
): string {
  const key = JSON.stringify([content, souffle, gccVersion()]);
  const file = join(cacheFolder, `${name}-${createHash("sha256").update(key).digest("hex").slice(0, 16)}`);
  if (existsSync(file)) return file;
  progress(`building ${name} in ${cacheFolder}`);
  mkdirSync(cacheFolder, { recursive: true });
  const folder = mkdtempSync(`${file}-`);
  try {
    make(folder);
    renameSync(join(folder, "output"), file);
  } finally {
    rmSync(folder, { recursive: true });
  }
  return file;
}

/** The path of a program that runs driver.cpp on the policy. */
export function buildPeer(souffle: Installation, program: Program): string {
  const gcc = (folder: string, ...inputs: string[]): void => {
    execFileSync("g++", [...souffle.flags, ...inputs, "-o", "output"], { cwd: folder });
  };
  const objectOf = (name: string, source: string): string =>
    cached(souffle, name, readFileSync(source, "utf8"), (folder) => gcc(folder, "-c", source));
  const text = emitSouffle(program).replace(/^\/\/.*\n/gm, "");
  const objects = [
    objectOf("driver.o", driverSource),
    objectOf("functors.o", functorSource),
    cached(souffle, `${program.name}.o`, text, (folder) => compileProgram(souffle, text, folder)),
  ];
  return cached(souffle, `${program.name}.bin`, objects.join(), (folder) =>
    gcc(folder, ...objects, "-pthread"),
  );
}
