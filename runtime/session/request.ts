import type { Decision } from "../decision.ts";
import type { Engine } from "../evaluator/engine.ts";
import type { ActionValue } from "../evaluator/value.ts";
import type { GraphNode, Request, World } from "../evaluator/world.ts";
import { agentRoles, none, toolsJsonOf } from "../graph/content.ts";
import type { Call, Proposal } from "../input/action.ts";

export function requestOf(
  proposals: readonly Proposal[],
  current: readonly GraphNode[],
  world: World,
): Request {
  return {
    actions: proposals.map(({ call, refusal }) => (refusal ? undefined : actionValueOf(call, world))),
    metadata: proposals.map(({ metadata, refusal }) => (refusal ? none : metadata)),
    current,
  };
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
