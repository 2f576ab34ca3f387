// An `AgentTool` starts a runner of its own, which has no plugins, and so may any handler.
import { AsyncLocalStorage } from "node:async_hooks";
import type { BaseAgent, BasePlugin, BaseTool, Context, InvocationContext } from "@google/adk";
import { RunningCall } from "../core/running-call.ts";
import { origins } from "../core/unattributed.ts";
import { isAgentTool, isBaseAgent, isLlmAgent, PluginManager, Runner } from "./sdk.ts";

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

let watching = false;

/** Gives the plugin, for that one run, to any runner that is started inside a protected call. */
export function watchRunners(): void {
  if (watching) return;
  watching = true;
  for (const method of ["runAsync", "runLive"] as const) {
    const original = Runner.prototype[method];
    Runner.prototype[method] = function (this: InstanceType<typeof Runner>, params: never) {
      const plugin = RunningCall.current()?.running ? delegations.getStore()?.plugin : undefined;
      if (plugin === undefined || this.pluginManager.getPlugin(plugin.name) !== undefined) {
        return original.call(this, params);
      }
      // biome-ignore lint/complexity/useLiteralKeys: the plugins are private, and there is no other way to them
      const pluginManager = new PluginManager([plugin, ...this.pluginManager["plugins"]]);
      return original.call(Object.create(this, { pluginManager: { value: pluginManager } }), params);
    };
  }
}

export function delegate<Result>(
  plugin: BasePlugin,
  tool: BaseTool,
  invocation: InvocationContext,
  run: () => Result,
): Result {
  if (!isAgentTool(tool)) return delegations.run({ plugin, outer: outerInvocations() }, run);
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
