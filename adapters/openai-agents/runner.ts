import type { AgentInputItem, FunctionTool, Runner, RunState, UserMessageItem } from "@openai/agents";
import { intercept } from "../core/intercept.ts";
import { type Monitor, PolicyMonitor } from "../core/monitor.ts";
import type { Caller } from "../core/options.ts";
import { validateCaller } from "../core/validate.ts";
import { protectHandoff } from "./handoff.ts";
import { prepareInvocations, watchServer } from "./invocation.ts";
import { shownIn, withMark } from "./items.ts";
import { watchModel, watchProvider } from "./model.ts";
import { type AnyAgent, type Place, places, Run, type RunSettings } from "./run.ts";
import { protectTool } from "./tool.ts";

export type ProtectedRunner = Pick<Runner, "run">;

type Options = NonNullable<Parameters<Runner["run"]>[2]>;
type Input = Parameters<Runner["run"]>[1];

const runners = new WeakMap<Run, Runner>();

/** The runner asks an agent for its tools and hand-offs at each turn. */
function watchAgent(agent: AnyAgent): void {
  watchModel(agent.model);
  for (const server of agent.mcpServers) watchServer(server);
  intercept(
    agent,
    "getAllTools",
    async function (getAllTools, ...args) {
      const run = places.getStore()?.run;
      const tools = await getAllTools(...args);
      if (run === undefined) return tools;
      watchAgent(this);
      return tools.map((tool) => (tool.type === "function" ? protectTool(run, tool as FunctionTool) : tool));
    },
    "base",
  );
  intercept(
    agent,
    "getEnabledHandoffs",
    async (getEnabledHandoffs, ...args) => {
      const run = places.getStore()?.run;
      const handoffs = await getEnabledHandoffs(...args);
      if (run === undefined) return handoffs;
      return handoffs.map((handoff) =>
        protectHandoff(run, handoff, runners.get(run)?.config.handoffInputFilter),
      );
    },
    "base",
  );
  // It is asked for last, and only of the agent whose turn it is.
  intercept(
    agent,
    "getPrompt",
    function (getPrompt, ...args) {
      const run = places.getStore()?.run;
      if (run !== undefined) run.agent = this;
      return getPrompt(...args);
    },
    "base",
  );
}

/** An interrupted state holds the very tools that it will call, which were found outside this run. */
function resume(run: Run, state: RunState<unknown, AnyAgent>, runner: Runner): void {
  if (!("_lastProcessedResponse" in state)) {
    throw new Error(
      "`sasy/openai-agents` cannot resume a state of this version of @openai/agents; update sasy",
    );
  }
  run.agent = state._currentAgent;
  run.resume(state.history, state._lastTurnResponse?.output ?? []);
  const { functions = [], handoffs = [] } = state._lastProcessedResponse ?? {};
  for (const call of functions) call.tool = protectTool(run, call.tool as FunctionTool);
  for (const call of handoffs)
    call.handoff = protectHandoff(run, call.handoff, runner.config.handoffInputFilter);
}

/** The application's filters may put a summary in the place of the input, so the run sees it before they do. */
function announcing(run: Run, { config }: Runner, options: Options): Options {
  const {
    sessionInputCallback: merge = config.sessionInputCallback,
    callModelInputFilter: filter = config.callModelInputFilter,
  } = options;
  const announced = { ...options };
  if (merge !== undefined) {
    announced.sessionInputCallback = (history, added) => {
      run.announce([...history, ...added]);
      return merge(history, added);
    };
  }
  if (filter !== undefined) {
    announced.callModelInputFilter = (args) => {
      run.announce(structuredClone(args.modelData.input));
      return filter(args);
    };
  }
  return announced;
}

function placeIn(run: Run): Place {
  const { monitor } = run;
  return {
    run,
    nested: () =>
      run.ended ? undefined : { monitor, caller: run.caller, reachesUser: false, isAside: true },
  };
}

async function begin(
  settings: RunSettings,
  runner: Runner,
  agent: AnyAgent,
  input: Input,
  options: Options,
): Promise<Run> {
  await prepareInvocations();
  const conversation = settings.caller.conversation ?? (await options.session?.getSessionId());
  const run = new Run({ ...settings, caller: { ...settings.caller, conversation } }, agent, options.signal);
  runners.set(run, runner);
  if (typeof input !== "string" && !Array.isArray(input))
    resume(run, input as RunState<unknown, AnyAgent>, runner);
  watchAgent(run.agent);
  watchModel(runner.config.model);
  watchProvider(runner.config.modelProvider);
  return run;
}

/** An agent that runs as a tool makes a runner of its own, so this is done for the whole class. */
function watchRunner(runner: Runner): void {
  intercept(
    runner,
    "run",
    async function (start, agent, input, options = {} as never) {
      const outer = places.getStore();
      const settings = outer?.nested();
      if (settings === undefined) return places.run(undefined, () => start(agent, input, options));
      const run = await begin(settings, this, agent, input, options);
      const end = () => {
        run.ended = true;
      };
      const started = places.run(placeIn(run), () =>
        start(agent, input, announcing(run, this, options) as never),
      );
      started.then((result) => ("completed" in result ? result.completed : undefined)).then(end, end);
      outer?.onResult?.(await started);
      return started as never;
    },
    "base",
  );
}

/** A runner whose runs are recorded and checked for one caller, with their hand-offs and nested agents. */
export function protectRunner(monitor: Monitor, runner: Runner, caller: Caller = {}): ProtectedRunner {
  validateCaller(caller);
  if (typeof runner?.run !== "function" || runner.config === undefined)
    throw new TypeError("expected a `Runner`");
  const settings = { monitor: PolicyMonitor.of(monitor), caller };
  watchRunner(runner);
  const run = (...args: Parameters<Runner["run"]>) =>
    places.run({ nested: () => settings }, () => runner.run(...args));
  return { run: run as Runner["run"] };
}

/** A message whose text your code made from other items, such as a summary. It keeps their ancestry. */
export async function derive(
  monitor: Monitor,
  text: string,
  sources: readonly AgentInputItem[],
  caller: Caller = {},
): Promise<UserMessageItem> {
  const core = PolicyMonitor.of(monitor);
  const entries = shownIn(sources, core.settings.unchecked).map(({ entry }) => entry);
  const mark = await core.conversation(caller, entries).derive(text, entries);
  return withMark({ type: "message", role: "user", content: text } as const, mark);
}
