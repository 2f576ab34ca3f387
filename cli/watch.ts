import { statSync } from "node:fs";
import { basename, dirname } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import type { ExitStatus } from "../frame/command.ts";
import { formatProblem, problemOf, warn } from "../frame/output.ts";
import { entriesOf, filesUnder } from "./folders.ts";
import { hasSessionExtension } from "./sessions/file.ts";

/** A run tells of each file or folder before it reads it, or as soon as it knows of it. */
export type Reads = (path: string) => void;

/** Describes part of the disk, in words that change when it does. */
type Look = () => string;

const pollMilliseconds = 200;

function inputsAmong(files: readonly string[]): string {
  return files
    .filter((file) => hasSessionExtension(file) || /\.dl$|^functors\./i.test(basename(file)))
    .join("\0");
}

function lookAt(path: string): string {
  const stats = statSync(path);
  if (stats.isDirectory()) return inputsAmong(filesUnder(path, () => undefined));
  return `${stats.ino} ${stats.size} ${stats.ctimeMs}`;
}

function seenBy(look: Look): string {
  try {
    return look();
  } catch {
    return "unreadable";
  }
}

/** What a run has read, and how it looked then. */
class Snapshot {
  readonly #seen = new Map<string, readonly [Look, string]>();

  add(path: string): void {
    const folder = dirname(path);
    this.#take(`at ${path}`, () => lookAt(path));
    this.#take(`in ${folder}`, () => inputsAmong(entriesOf(folder).files));
  }

  /** Polling sees an editor that saves by renaming, and a mounted folder, where change events get lost. */
  async changed(): Promise<void> {
    for (let pause = pollMilliseconds; ; ) {
      await sleep(pause);
      const start = performance.now();
      if ([...this.#seen.values()].some(([look, earlier]) => seenBy(look) !== earlier)) return;
      // A large tree is polled less often, so that watching it takes little of a core.
      pause = Math.max(pollMilliseconds, 20 * (performance.now() - start));
    }
  }

  #take(key: string, look: Look): void {
    if (!this.#seen.has(key)) this.#seen.set(key, [look, seenBy(look)]);
  }
}

/** Runs once or, under `watch`, again when a file that it read changes, or an input appears where it looked. */
export async function runOrWatch(
  watch: boolean | undefined,
  run: (reads: Reads) => Promise<ExitStatus>,
): Promise<ExitStatus> {
  if (!watch) return run(() => undefined);
  for (;;) {
    const snapshot = new Snapshot();
    try {
      await run((path) => snapshot.add(path));
    } catch (error) {
      warn(formatProblem(problemOf(error)));
    }
    warn("Watching for changes. Press Ctrl+C to stop.");
    await snapshot.changed();
  }
}
