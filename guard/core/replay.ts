// Judges the calls of a finished transcript. Nothing is stored, run or looked up.
import { basename, resolve } from "node:path";
import { createSession, type MetadataFact, type Reason, type Verdict } from "../../runtime/index.ts";
import { summaryOf } from "./approvals/wording.ts";
import { isEnabled } from "./configuration.ts";
import type { HostEvent } from "./events.ts";
import { commandsOf, localFacts, settingOf } from "./facts/action.ts";
import { publicationsIn, repositoryFacts } from "./facts/repositories.ts";
import { actsOf } from "./functors/tools.ts";
import type { Toolset } from "./functors/toolset.ts";
import { GraphBuilder, type Setting } from "./graph/builder.ts";
import { callIdOf, callIn, type HostCall } from "./graph/calls.ts";
import { Ledger } from "./graph/ledger.ts";
import type { EventContext } from "./host.ts";
import { stringOf } from "./json.ts";

export interface Stop {
  readonly toolUseId: string;
  readonly agent?: string | undefined;
  readonly call: string;
  readonly verdict: Verdict;
  readonly reasons: readonly Reason[];
  /** The files of the rules that stopped it, without their extension. */
  readonly groups: readonly string[];
}

export interface Replay {
  /** Whether the file holds any record of a conversation. */
  readonly isTranscript: boolean;
  readonly calls: number;
  readonly stopped: readonly Stop[];
  /** The pushes that a live guard would have scanned for secrets. They count as clean here. */
  readonly unscannedPushes: number;
  readonly damagedLines: number;
}

function groupsOf(reasons: readonly Reason[]): string[] {
  return [...new Set(reasons.map(({ rule }) => (rule ? basename(rule.file, ".dl") : "error")))];
}

/** A live guard looks on disk. Here the call's output tells whether its `cd` found the folder. */
function foldersEntered({ id, tool, args }: HostCall, setting: Setting, ledger: Ledger): MetadataFact[] {
  const { resultOf, text = "" } = ledger.find(`result:${id}`)?.content ?? {};
  if (!resultOf || /\bcd\b.*no such file/i.test(text)) return [];
  return actsOf(tool, args, setting).flatMap(([, effect]): MetadataFact[] =>
    effect[0] === "StraysTo" ? [["folder_exists", effect[2]]] : [],
  );
}

export async function replayTranscript(
  file: string,
  given: Omit<EventContext, "event" | "setting">,
  toolsets: readonly Toolset[],
): Promise<Replay> {
  const { host, caller } = given;
  const ledger = new Ledger();
  const graph = new GraphBuilder(ledger, toolsets, host);
  const opening: HostEvent = {
    news: { kind: "other" },
    session: file,
    transcript: resolve(file),
    original: {},
  };
  graph.catchUp(opening, settingOf({ ...opening, cwd: process.cwd() }, host, toolsets, caller.environment));
  graph.agents.readAll();
  const calls = ledger.entries.filter(({ name }) => name.startsWith("call:"));
  const checks = calls.map((entry) => ledger.add(`check:${callIdOf(entry)}`, { role: "system" }, [entry]));
  const session = createSession(given.policy.policy, { functors: given.policy.functors });
  await ledger.flush(session);

  const project = stringOf(calls[0]?.details.cwd);
  let unscannedPushes = 0;
  const stopped = calls.flatMap((entry, place): Stop[] => {
    const call = { id: callIdOf(entry) ?? "", tool: "", args: {}, ...callIn(entry) };
    const { agent } = entry.content;
    const cwd = stringOf(entry.details.cwd);
    const event: HostEvent = { ...opening, news: { kind: "call", call }, agent };
    const setting = settingOf({ ...event, cwd }, host, toolsets, caller.environment, project);
    const publications = publicationsIn(commandsOf(call, setting));
    const repositories = repositoryFacts(publications);
    // The repository is no longer as it was, or not on this machine at all.
    const pushed = publications.flatMap((each) => (each.pushes && each.cwd) || []);
    const scanned = [...pushed, ...repositories.map(([, root = ""]) => root)];
    if (pushed.length > 0 && isEnabled(given.configuration, "secret_scan")) unscannedPushes++;
    const metadata: MetadataFact[] = [
      ...localFacts(call, { ...given, event, setting }),
      ...repositories,
      ...scanned.map((root): MetadataFact => ["push_scanned", root]),
      ...foldersEntered(call, setting, ledger),
    ];
    const action = { tool: call.tool, args: call.args, metadata };
    const { verdict, reasons } = session.check(action, [String(checks[place]?.id)]);
    return verdict === "allow"
      ? []
      : [{ toolUseId: call.id, agent, call: summaryOf(call), verdict, reasons, groups: groupsOf(reasons) }];
  });
  const { damagedLines } = graph.history;
  return {
    isTranscript: graph.history.hasRecords,
    calls: calls.length,
    stopped,
    unscannedPushes,
    damagedLines,
  };
}
