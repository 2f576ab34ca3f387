import type { Decision } from "../decision.ts";
import type { Engine } from "../evaluator/engine.ts";
import type { ActionValue } from "../evaluator/value.ts";
import type { GraphNode, Request, World } from "../evaluator/world.ts";
import { agentRoles, none, toolsJsonOf } from "../graph/content.ts";
import { type Call, givenTime, type Proposal } from "../input/action.ts";
import { clockSeconds, lineSeconds } from "../input/time.ts";

export class CheckRequest implements Request {
  readonly actions: Request["actions"];
  readonly metadata: Request["metadata"];
  readonly current: readonly GraphNode[];
  /** The check's time, if the caller gave it or a rule has read it. */
  seconds: number | undefined;
  readonly #loggedAt: string | number | undefined;

  /** `loggedAt` is the time on the check's line, in a replay. */
  constructor(
    proposals: readonly Proposal[],
    current: readonly GraphNode[],
    world: World,
    loggedAt?: string | number,
  ) {
    this.actions = proposals.map(({ call, refusal }) => (refusal ? undefined : actionValueOf(call, world)));
    this.metadata = proposals.map(({ metadata, refusal }) => (refusal ? none : metadata));
    this.current = current;
    this.seconds = givenTime(proposals);
    this.#loggedAt = loggedAt;
  }

  now(): number {
    this.seconds ??= this.#loggedAt === undefined ? clockSeconds() : lineSeconds(this.#loggedAt);
    return this.seconds;
  }
}

function actionValueOf(call: Call, world: World): ActionValue {
  if (call.kind === "tool") return ["CallTool", call.tool, call.args];
  if (call.kind === "http") return ["HTTPRequest", call.url, call.body, call.headers];
  const { contents, toolCalls, agent, role, entity } = call.message;
  return [
    "SendAttempt",
    [contents, toolsJsonOf(toolCalls), agent, agentRoles[role], entity, world.principal ?? ""],
  ];
}

/** The policy's decisions, with the refusal of each malformed action in its place. */
export function decide(engine: Engine, request: Request, proposals: readonly Proposal[]): Decision[] {
  const decisions = engine.decide(request);
  if (!request.actions.includes(undefined)) return decisions;
  return proposals.map(({ refusal }, at) => refusal ?? (decisions[at] as Decision));
}
