import { spawnSync } from "node:child_process";
import { existsSync, realpathSync } from "node:fs";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";

export interface Installation {
  /** What `souffle --version` prints. */
  readonly version: string;
  /** With which to compile C++ against it. */
  readonly flags: readonly string[];
}

function onPath(command: string): string | undefined {
  const folders = (process.env.PATH ?? "").split(delimiter);
  return folders.map((folder) => join(folder, command)).find(existsSync);
}

function find(): Installation | undefined {
  const command = onPath("souffle");
  if (!command || !onPath("g++")) return undefined;
  const version = spawnSync(command, ["--version"], { encoding: "utf8" }).stdout;
  const wordSize = /Word size: (\d+)/.exec(version)?.[1] ?? "32";
  const headers = join(realpathSync(command), "..", "..", "include");
  return { version, flags: ["-std=c++17", "-O2", `-DRAM_DOMAIN_SIZE=${wordSize}`, `-I${headers}`] };
}

/** Absent unless both `souffle` and `g++` are on PATH. */
export const souffle = find();

export const functorSource = fileURLToPath(new URL("functors.cpp", import.meta.url));
