// An `AgentTool` starts a runner of its own, which has no plugins, and so may any handler.
import { AsyncLocalStorage } from "node:async_hooks";
import type { BaseAgent, BasePlugin, BaseTool, InvocationContext } from "@google/adk";
import { copyOf, intercept } from "../core/intercept.ts";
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

type Plugins = InvocationContext["pluginManager"];

/** Inside a protected call, these plugins with ours first, if they lack it. */
function withPlugin(plugins: Plugins): Plugins | undefined {
  const plugin = RunningCall.current()?.running ? delegations.getStore()?.plugin : undefined;
  if (plugin === undefined || plugins.getPlugin(plugin.name) !== undefined) return undefined;
  // biome-ignore lint/complexity/useLiteralKeys: the plugins are private, and there is no other way to them
  return new PluginManager([plugin, ...plugins["plugins"]]);
}

/** A runner may serve others too, so it is a copy of it that gets the plugin. */
export function watchRunners(): void {
  for (const method of ["runAsync", "runLive"] as const) {
    intercept(Runner.prototype, method, function (run, params) {
      const pluginManager = withPlugin(this.pluginManager);
      if (pluginManager === undefined) return run(params as never);
      return copyOf(this, { pluginManager: { value: pluginManager } })[method](params as never);
    });
  }
}

/** A CommonJS application has another `Runner` class than ours, and only its agents lead to its classes. */
function watchAgents(agent: BaseAgent): void {
  intercept(
    agent,
    "runAsync",
    (run, context) => {
      const pluginManager = withPlugin(context.pluginManager);
      return run(
        pluginManager === undefined
          ? context
          : copyOf(context, { pluginManager: { value: pluginManager, enumerable: true } }),
      );
    },
    "base",
  );
}

export function delegate<Result>(
  plugin: BasePlugin,
  tool: BaseTool,
  invocation: InvocationContext,
  run: () => Result,
): Result {
  if (invocation.agent !== undefined) watchAgents(invocation.agent);
  if (!isAgentTool(tool)) return delegations.run({ plugin, outer: outerInvocations() }, run);
  // biome-ignore lint/complexity/useLiteralKeys: the agent is private, and there is no other way to it
  const root: unknown = tool["agent"];
  const call = RunningCall.current();
  if (!isBaseAgent(root)) call?.conversation.monitor.requireAccepted(tool.name, "it does not run an agent");
  if (!isBaseAgent(root) || opaqueAgents(root).length > 0) call?.readUnattributed(origins.subAgent);
  return delegations.run({ plugin, outer: [invocation, ...outerInvocations()] }, run);
}
