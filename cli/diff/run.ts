import type { Analysis } from "../../compiler/check/index.ts";
import { type CommonOptions, type ExitStatus, exitStatus } from "../../frame/command.ts";
import { InputError } from "../../frame/errors.ts";
import { functorsFile, loadFunctors } from "../../frame/functors.ts";
import { counted, note, print, printJson } from "../../frame/output.ts";
import { identityOf } from "../folders.ts";
import { analyseFile } from "../policy.ts";
import { Progress } from "../progress.ts";
import { sessionFilesAt } from "../sessions/discover.ts";
import { readSessions } from "../sessions/read.ts";
import { formatDrifts } from "./drift.ts";
import { Comparison } from "./flips.ts";
import { formatFlips, inOrder } from "./report.ts";
import { LoggedStarts } from "./shared-starts.ts";
import { loadSide } from "./side.ts";

export interface DiffOptions extends CommonOptions {
  readonly old: string;
  readonly new: string;
  readonly sessions: readonly string[];
  readonly functors?: string;
}

export async function runDiff(options: DiffOptions): Promise<ExitStatus> {
  const files = sessionFilesAt(options.sessions);
  const [old, changed] = [analyseFile(options.old), analyseFile(options.new)];
  const diagnostics = [...old.diagnostics, ...changed.diagnostics];
  if (old.program === undefined || changed.program === undefined) {
    if (options.json) printJson({ decisions: 0, flips: [], changes: [], diagnostics });
    return exitStatus.failed;
  }
  noteShared(old, changed);
  // The old policy is often a copy taken out of version control, with no functors beside it.
  const oldHome = functorsFile(options.old) === undefined ? options.new : options.old;
  const sides = [
    await loadSide(options.old, old.program, await loadFunctors(oldHome, old.program, options.functors)),
    await loadSide(
      options.new,
      changed.program,
      await loadFunctors(options.new, changed.program, options.functors),
    ),
  ] as const;
  const comparison = new Comparison(...sides);
  const starts = sides.some(({ shares }) => shares) ? new LoggedStarts() : undefined;

  const progress = new Progress();
  try {
    for (const file of starts ? files : []) {
      for (const { events } of await readSessions(file, progress)) starts?.add(events);
    }
    for (const file of files) {
      for (const session of await readSessions(file, progress))
        comparison.add(starts ? { ...session, events: starts.shownTo(session.events) } : session, progress);
    }
  } finally {
    progress.clear();
  }
  const { flips, decisions } = comparison;
  if (decisions === 0) throw new InputError("these sessions have no check, so there is nothing to compare");
  const changes = [...comparison.drifts.values()];
  const summary = `${flips.length} of ${counted(decisions, "decision")} flipped`;
  if (options.json) printJson({ decisions, flips: inOrder(flips), changes, diagnostics });
  else print([...formatFlips(flips), ...formatDrifts(changes), summary].join("\n"));
  return flips.length === 0 ? exitStatus.fine : exitStatus.failed;
}

/** A copy of the old policy that is put beside the new one includes the new versions of its files. */
function noteShared(old: Analysis, changed: Analysis): void {
  const included = new Set(old.files.slice(1).map(identityOf));
  for (const file of changed.files.slice(1).filter((path) => included.has(identityOf(path)))) {
    note(file, "both policies include this very file, so a change to it is not compared");
  }
}
