// The guard's own scan of a push.
import { once } from "node:events";
import { Worker } from "node:worker_threads";
import type { MetadataFact } from "../../../runtime/index.ts";
import { askGit } from "../facts/git.ts";
import type { Publication } from "../facts/repositories.ts";
import { realPath, repositoryOf } from "../paths.ts";
import type { PlacedCommand, RunOptions } from "../shell.ts";
import { type Addition, additionsIn, type Finding, patchOptions } from "./additions.ts";
import { scanWithGitleaks } from "./gitleaks.ts";
import { type Outgoing, outgoingOf } from "./outgoing.ts";

const mostFindings = 20;

async function scanWithLibrary(additions: readonly Addition[], signal: AbortSignal): Promise<Finding[]> {
  if (additions.length === 0) return [];
  const worker = new Worker(new URL("./secretlint.js", import.meta.url), { workerData: additions });
  try {
    return (await once(worker, "message", { signal }))[0];
  } finally {
    void worker.terminate();
  }
}

async function scan({ range, uncommitted }: Outgoing, options: RunOptions): Promise<Finding[]> {
  const withCommits = async (...filters: string[]): Promise<Addition[]> => {
    const log = ["log", "--format=", "--no-show-signature", "--root", "--cc", ...patchOptions, ...filters];
    return [...uncommitted, ...additionsIn(range ? await askGit([...log, ...range, "--"], options) : "")];
  };
  // gitleaks passes over merges, in which a line can be new too.
  return scanWithGitleaks(range, await withCommits("--merges"), options).catch(async () =>
    scanWithLibrary(await withCommits(), options.signal),
  );
}

/** A repository has `push_scanned` only if every push from it was scanned to the end. */
export async function secretFacts(
  pushes: readonly Publication[],
  commands: readonly PlacedCommand[],
  text: string,
  asking: Omit<RunOptions, "cwd">,
): Promise<MetadataFact[]> {
  const isScanned = new Map<string, boolean>();
  const found = new Map<string, string>();
  for (const push of pushes) {
    const root = push.cwd && repositoryOf(realPath(push.cwd));
    if (!root) continue;
    const options = { ...asking, cwd: root };
    const findings = await outgoingOf(push, commands, text, options)
      .then((outgoing) => scan(outgoing, options))
      .catch(() => undefined);
    isScanned.set(root, findings !== undefined && isScanned.get(root) !== false);
    for (const { file, line, kind } of findings ?? []) found.set(`${file}:${line}`, kind);
  }
  return [
    ...[...isScanned].flatMap(([root, is]): MetadataFact[] => (is ? [["push_scanned", root]] : [])),
    // In a fixed order, since an approval holds for the same reasons only.
    ...[...found]
      .sort()
      .slice(0, mostFindings)
      .map(([place, kind]): MetadataFact => ["secret_found", place, kind]),
  ];
}
