import { readdirSync, statSync } from "node:fs";
import { dirname } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { ExitStatus } from "./command.ts";
import { formatProblem, problemOf, warn } from "./output.ts";

/** A run tells of each file before it reads it, or as soon as it knows of it. */
export type Reads = (file: string) => void;

const pollMilliseconds = 200;

function stampOf(path: string): string {
  try {
    const stats = statSync(path);
    if (!stats.isDirectory()) return `${stats.ino} ${stats.size} ${stats.ctimeMs}`;
    return readdirSync(path)
      .filter((name) => /\.(dl|jsonl|ya?ml)$|^functors\./i.test(name))
      .join("/");
  } catch {
    return "unreadable";
  }
}

/**
 * Runs once or, under `watch`, again whenever a file that it read changes or an input appears beside one.
 * Polling sees an editor that saves by renaming, and a mounted folder, where change events get lost.
 */
export async function runOrWatch(
  watch: boolean | undefined,
  run: (reads: Reads) => Promise<ExitStatus>,
): Promise<ExitStatus> {
  if (!watch) return run(() => undefined);
  for (;;) {
    const stamps = new Map<string, string>();
    try {
      await run((file) => {
        for (const path of [file, dirname(file)]) if (!stamps.has(path)) stamps.set(path, stampOf(path));
      });
    } catch (error) {
      warn(formatProblem(problemOf(error)));
    }
    warn("Watching for changes. Press Ctrl+C to stop.");
    do await sleep(pollMilliseconds);
    while ([...stamps].every(([path, stamp]) => stampOf(path) === stamp));
  }
}
