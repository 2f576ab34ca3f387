import type { ActionValue } from "../evaluator/value.ts";
import type { Request, World } from "../evaluator/world.ts";
import { agentRoles, none, toolsJsonOf } from "../graph/content.ts";
import type { Node } from "../graph/node.ts";
import type { History } from "../history/history.ts";
import { type ActionText, givenTime, type Proposal } from "../input/action.ts";
import { clockSeconds, lineSeconds } from "../input/time.ts";
import type { SharedStart } from "../shared-start.ts";

export class CheckRequest implements Request {
  readonly actions: Request["actions"];
  readonly metadata: Request["metadata"];
  readonly current: readonly Node[];
  readonly proposals: readonly Proposal[];
  /** The check's time, if the caller gave it or a rule has read it. */
  seconds: number | undefined;
  /** In a live check: brings in the starts of other sessions, and names the tools that have a window. */
  loadStarts: (() => Iterable<string>) | undefined;
  readonly #history: History;
  readonly #loggedAt: string | number | undefined;

  /** `loggedAt` is the time on the check's line, in a replay. */
  constructor(
    proposals: readonly Proposal[],
    current: readonly Node[],
    history: History,
    loggedAt?: string | number,
  ) {
    const { world } = history;
    this.actions = proposals.map(({ call, refusal }) => (refusal ? undefined : actionValueOf(call, world)));
    this.metadata = proposals.map(({ metadata, refusal }) => (refusal ? none : metadata));
    this.current = current;
    this.proposals = proposals;
    this.seconds = givenTime(proposals);
    this.#history = history;
    this.#loggedAt = loggedAt;
  }

  now(): number {
    this.seconds ??= this.#loggedAt === undefined ? clockSeconds() : lineSeconds(this.#loggedAt);
    return this.seconds;
  }

  knownStarts(): readonly SharedStart[] {
    return this.#history.starts.rows(this.now(), this.loadStarts?.());
  }
}

function actionValueOf(call: ActionText, world: World): ActionValue {
  if (call.kind === "tool") return ["CallTool", call.tool, call.args];
  if (call.kind === "http") return ["HTTPRequest", call.url, call.body, call.headers];
  const { contents, toolCalls, agent, role, entity } = call.message;
  return [
    "SendAttempt",
    [contents, toolsJsonOf(toolCalls), agent, agentRoles[role], entity, world.principal ?? ""],
  ];
}
