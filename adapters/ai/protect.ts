import type { ModelMessage, ToolSet, UserModelMessage } from "ai";
import { type Monitor, PolicyMonitor } from "../core/monitor.ts";
import type { Caller } from "../core/options.ts";
import { announce, listenForStart, type RunStart } from "./listeners.ts";
import { entriesOf } from "./messages.ts";
import { type AnyModel, type Model, protectModel } from "./model.ts";
import { Run } from "./run.ts";
import { isVersion6 } from "./sdk.ts";
import { protectTool } from "./tool.ts";

export interface ProtectOptions<Tools extends ToolSet> extends Caller {
  readonly model: AnyModel;
  readonly tools?: Tools | undefined;
  /** The `agent` of the replies and results. */
  readonly agent?: string | undefined;
}

export interface Protected<Tools extends ToolSet> {
  readonly model: Model;
  readonly tools: Tools;
  /** Protects another model for the same run, for `prepareStep` to switch to. */
  withModel(model: AnyModel): Model;
  /** With version 7, which can hide a run's start from other listeners. An `onStart` of your own should call it. */
  experimental_onStart?(event: object): void;
}

/** The model and tools for one call of `generateText` or `streamText`. */
export function protect<Tools extends ToolSet = Record<string, never>>(
  monitor: Monitor,
  { model, tools, agent, ...caller }: ProtectOptions<Tools>,
): Protected<Tools> {
  const run = new Run(PolicyMonitor.of(monitor), caller, agent);
  const given = Object.entries(tools ?? ({} as ToolSet));
  // Even a tool that cannot be wrapped is copied, since its identity names the run.
  const wrapped = Object.fromEntries(
    given.map(([name, tool]) => [
      name,
      tool.execute === undefined ? { ...tool } : protectTool(run, name, tool),
    ]),
  );
  const checked = new Set(given.filter(([, tool]) => tool.execute !== undefined).map(([name]) => name));
  const withModel = (other: AnyModel): Model => protectModel(run, other, checked);
  listenForStart(run, wrapped);
  const guarded = { model: withModel(model), tools: wrapped as Tools, withModel };
  return isVersion6
    ? guarded
    : { ...guarded, experimental_onStart: (event) => announce(run, event as RunStart) };
}

/** A message whose text your code made from other messages, such as a summary. It keeps their ancestry. */
export async function derive(
  monitor: Monitor,
  text: string,
  sources: readonly ModelMessage[],
  caller: Caller = {},
): Promise<UserModelMessage> {
  const entries = sources.flatMap(entriesOf);
  const mark = await PolicyMonitor.of(monitor).conversation(caller, entries).derive(text, entries);
  return { role: "user", content: [{ type: "text", text, providerOptions: { sasy: mark } }] };
}
