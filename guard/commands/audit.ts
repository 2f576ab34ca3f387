import { statSync } from "node:fs";
import { defineCommand, exitStatus } from "../../frame/command.ts";
import { InputError } from "../../frame/errors.ts";
import { counted, print, printJson, warn } from "../../frame/output.ts";
import { readConfiguration } from "../core/configuration.ts";
import { PolicyLibrary } from "../core/policy/library.ts";
import { type Replay, replayTranscript } from "../core/replay.ts";
import { hosts } from "../hosts/index.ts";
import { toolsets } from "../hosts/toolsets.ts";
import { hostNamed, hostOption } from "./places.ts";
import { reasonLines } from "./report.ts";

function format(file: string, { calls, stopped }: Replay): string {
  return [
    ...stopped.flatMap(({ verdict, call, toolUseId, agent, reasons }) => [
      `${verdict.padEnd(5)} ${call} (${toolUseId}${agent ? `, sub-agent ${agent}` : ""})`,
      ...reasonLines(reasons),
    ]),
    `${file}: ${stopped.length} of ${counted(calls, "call")} would have been stopped`,
  ].join("\n");
}

interface Summary {
  readonly calls: number;
  readonly stopped: number;
  /** Most frequent first. A call that several groups stop counts for each. */
  readonly byGroup: Readonly<Record<string, number>>;
  readonly unscannedPushes: number;
}

function summarise(replays: readonly Omit<Replay, "isTranscript">[]): Summary {
  const stops = replays.flatMap(({ stopped }) => stopped);
  const byGroup = new Map<string, number>();
  for (const group of stops.flatMap(({ groups }) => groups))
    byGroup.set(group, (byGroup.get(group) ?? 0) + 1);
  return {
    calls: replays.reduce((sum, { calls }) => sum + calls, 0),
    stopped: stops.length,
    byGroup: Object.fromEntries([...byGroup].sort(([, a], [, b]) => b - a)),
    unscannedPushes: replays.reduce((sum, { unscannedPushes }) => sum + unscannedPushes, 0),
  };
}

function formatSummary({ calls, stopped, byGroup, unscannedPushes: pushes }: Summary): string {
  const rate = calls > 0 ? ` (${((1000 * stopped) / calls).toFixed(1)} in 1,000)` : "";
  return [
    "",
    ...(pushes > 0
      ? [
          `Counted apart: ${pushes} ${pushes === 1 ? "push" : "pushes"} that a live guard would have scanned for secrets.`,
        ]
      : []),
    `In all, ${stopped} of ${counted(calls, "call")} would have been stopped${rate}${stopped > 0 ? ". By group:" : "."}`,
    ...Object.entries(byGroup).map(([group, count]) => `  ${group.padEnd(20)}${String(count).padStart(5)}`),
  ].join("\n");
}

export const auditCommand = defineCommand({
  usage: "audit <transcripts..>",
  summary: "Report what the policy would have stopped in past conversations, changing nothing",
  options: (parser) =>
    parser.option("host", hostOption).positional("transcripts", {
      type: "string",
      array: true,
      demandOption: true,
      describe: "The host's .jsonl files, as in ~/.claude/projects",
    }),
  async run({ transcripts, host, json }) {
    const caller = { environment: process.env };
    const configuration = readConfiguration(caller);
    const policy = await new PolicyLibrary(toolsets).load(configuration.policy);
    const reports = [];
    for (const file of transcripts) {
      if (!statSync(file).isFile())
        throw new InputError("name the .jsonl files, and not their folder", { file });
      const replay = await replayTranscript(
        file,
        { host: hostNamed(host), caller, configuration, policy },
        toolsets,
      );
      const { isTranscript, calls, stopped, unscannedPushes, damagedLines } = replay;
      if (!isTranscript && damagedLines > 0) {
        throw new InputError("this is not a transcript: expected UTF-8, with one JSON record a line", {
          file,
        });
      }
      for (const other of isTranscript ? [] : hosts) {
        const { isTranscript: isTheirs } = await replayTranscript(
          file,
          { host: other, caller, configuration, policy },
          toolsets,
        );
        if (isTheirs)
          throw new InputError(`this is a transcript of ${other.title}; audit it with --host ${other.name}`, {
            file,
          });
      }
      if (!isTranscript) warn(`${file}: warning: it holds no conversation`);
      if (damagedLines > 0) warn(`${file}: warning: left out ${counted(damagedLines, "damaged line")}`);
      if (!json) print(format(file, replay));
      reports.push({ file, calls, stopped, unscannedPushes, damagedLines });
    }
    const summary = summarise(reports);
    if (json) printJson({ transcripts: reports, summary });
    else print(formatSummary(summary));
    return reports.some(({ stopped }) => stopped.length > 0) ? exitStatus.failed : exitStatus.fine;
  },
});
