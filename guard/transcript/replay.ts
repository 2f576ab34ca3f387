// Judges the calls of a finished transcript. Nothing is stored, run or looked up.
import { resolve } from "node:path";
import { createSession, type Reason, type Verdict } from "../../runtime/index.ts";
import { summaryOf } from "../approvals/wording.ts";
import { commandsOf, localFacts, type Occasion, settingOf } from "../facts/action.ts";
import { publicationsIn, repositoryFacts } from "../facts/repositories.ts";
import { GraphBuilder } from "../graph/builder.ts";
import { callIdOf, callIn } from "../graph/calls.ts";
import { Ledger } from "../graph/ledger.ts";
import { stringOf } from "../json.ts";

export interface Stop {
  readonly toolUseId: string;
  readonly agent?: string | undefined;
  readonly call: string;
  readonly verdict: Verdict;
  readonly reasons: readonly Reason[];
}

export interface Replay {
  /** Whether the file holds any record of a conversation. */
  readonly isTranscript: boolean;
  readonly calls: number;
  readonly stopped: readonly Stop[];
  readonly damagedLines: number;
}

export async function replayTranscript(
  file: string,
  given: Pick<Occasion, "caller" | "configuration" | "policy">,
): Promise<Replay> {
  const ledger = new Ledger();
  const graph = new GraphBuilder(ledger);
  graph.readTranscript(resolve(file), settingOf({ cwd: process.cwd() }, given.caller));
  graph.agents.readAll();
  const calls = ledger.entries.filter(({ name }) => name.startsWith("call:"));
  const checks = calls.map((entry) => ledger.add(`check:${callIdOf(entry)}`, { role: "system" }, [entry]));
  const session = createSession(given.policy.policy, { functors: given.policy.functors });
  await ledger.flush(session);

  const project = stringOf(calls[0]?.details.cwd);
  const caller = { environment: { ...given.caller.environment, CLAUDE_PROJECT_DIR: project } };
  const stopped = calls.flatMap((entry, place): Stop[] => {
    const call = { id: callIdOf(entry) ?? "", tool: "", args: {}, ...callIn(entry) };
    const { agent } = entry.content;
    const cwd = stringOf(entry.details.cwd);
    const event = {
      hook_event_name: "PreToolUse",
      session_id: file,
      transcript_path: resolve(file),
      agent_id: agent,
    };
    const setting = settingOf({ cwd }, caller);
    const metadata = [
      ...localFacts(call, { ...given, event, setting }),
      ...repositoryFacts(publicationsIn(commandsOf(call, setting))),
    ];
    const action = { tool: call.tool, args: call.args, metadata };
    const { verdict, reasons } = session.check(action, [String(checks[place]?.id)]);
    return verdict === "allow"
      ? []
      : [{ toolUseId: call.id, agent, call: summaryOf(call), verdict, reasons }];
  });
  const { damagedLines } = graph.transcripts;
  return {
    isTranscript: graph.transcripts.hasRecords(graph.agents.main),
    calls: calls.length,
    stopped,
    damagedLines,
  };
}
