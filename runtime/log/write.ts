// The lines that a live session logs.
import type { Action } from "../action.ts";
import type { Decision } from "../decision.ts";
import type { World } from "../evaluator/world.ts";
import type { Node } from "../graph/node.ts";
import { actionOf, asValue, idsOf, recordedMessage } from "../history/forms.ts";
import type { Proposal } from "../input/action.ts";
import type { CheckEvent, HeaderEvent, MessageEvent } from "./events.ts";
import { expectationOf } from "./expectation.ts";

export function headerEvent(
  { principal, roles, entity, tenant, metadata }: Omit<World, "graph">,
  name?: string,
): HeaderEvent {
  return {
    type: "session",
    version: 1,
    ...(name !== undefined && { name }),
    principal: principal ?? null,
    ...(roles.length > 0 && { roles: [...roles] }),
    ...(entity !== undefined && { entity }),
    ...(tenant !== undefined && { tenant }),
    ...(metadata.length > 0 && { metadata: metadata.map((fact) => [...fact]) }),
  };
}

export function messageEvent(node: Node, approval?: string): MessageEvent {
  return { type: "message", ...recordedMessage(node, asValue), ...(approval !== undefined && { approval }) };
}

export function checkEvent(
  proposals: readonly Proposal[],
  current: readonly Node[],
  decisions: readonly Decision[],
  isBatch: boolean,
  policy: string,
): CheckEvent {
  const actions = proposals.map(
    ({ call, metadata }): Action => ({
      ...actionOf(call, asValue),
      ...(metadata.length > 0 && { metadata: metadata.map((fact) => [...fact]) }),
    }),
  );
  const inputs = idsOf(current);
  return isBatch
    ? { type: "check", actions, inputs, expect: decisions.map(expectationOf), policy }
    : {
        type: "check",
        action: actions[0] as Action,
        inputs,
        expect: expectationOf(decisions[0] as Decision),
        policy,
      };
}
