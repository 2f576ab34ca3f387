// An `AgentTool` starts a runner of its own, which has no plugins.
import { AsyncLocalStorage } from "node:async_hooks";
import {
  type AgentTool,
  type BaseAgent,
  type BasePlugin,
  type Context,
  type InvocationContext,
  isBaseAgent,
  isLlmAgent,
} from "@google/adk";
import { RunningCall } from "../core/running-call.ts";
import { origins } from "../core/unattributed.ts";

interface Delegation {
  readonly plugin: BasePlugin;
  readonly outer: readonly InvocationContext[];
}

const delegations = new AsyncLocalStorage<Delegation>();

function treeOf(agent: BaseAgent): BaseAgent[] {
  return [agent, ...agent.subAgents.flatMap(treeOf)];
}

/** Remote and custom agents, which do their work with no model or tool callback. */
export function opaqueAgents(root: BaseAgent): BaseAgent[] {
  return treeOf(root).filter((agent) => !isLlmAgent(agent) && agent.subAgents.length === 0);
}

export function outerInvocations(): readonly InvocationContext[] {
  return delegations.getStore()?.outer ?? [];
}

/** Stays on an agent, and does nothing outside a protected call. */
function inheritPlugin({ invocationContext: { pluginManager } }: Context): undefined {
  const plugin = delegations.getStore()?.plugin;
  if (plugin !== undefined && pluginManager.getPlugin(plugin.name) === undefined)
    pluginManager.registerPlugin(plugin);
}

export function delegate<Result>(
  plugin: BasePlugin,
  tool: AgentTool,
  invocation: InvocationContext,
  run: () => Result,
): Result {
  // biome-ignore lint/complexity/useLiteralKeys: the agent is private, and there is no other way to it
  const root: unknown = tool["agent"];
  const call = RunningCall.current();
  if (!isBaseAgent(root)) call?.conversation.monitor.requireAccepted(tool.name, "it does not run an agent");
  if (!isBaseAgent(root) || opaqueAgents(root).length > 0) call?.readUnattributed(origins.subAgent);
  // After a transfer the runner starts from that agent and not from the root.
  for (const { beforeAgentCallback } of isBaseAgent(root) ? treeOf(root) : []) {
    if (!beforeAgentCallback.includes(inheritPlugin)) beforeAgentCallback.unshift(inheritPlugin);
  }
  return delegations.run({ plugin, outer: [invocation, ...outerInvocations()] }, run);
}
