// A function tool hides its schema and its handler inside `invoke`, which also turns a throw into an ordinary
// value. The policy needs the parsed arguments, and must not take a failure for a result.
import { AsyncLocalStorage } from "node:async_hooks";
import type { CallToolResult, FunctionTool, MCPServer } from "@openai/agents";
import { jsonOrText } from "../core/arguments.ts";
import { copyOf, intercept } from "../core/intercept.ts";
import { type McpResult, type ResultContent, readMcpResult, readResult } from "../core/result.ts";
import { textOf } from "../core/text.ts";
import {
  getCurrentSpan,
  getCurrentTrace,
  MCPServerSSE,
  MCPServerStdio,
  MCPServerStreamableHttp,
  tool as makeTool,
  NoopSpan,
  NoopTrace,
  RunContext,
  ToolTimeoutError,
  withTraceContext,
} from "./sdk.ts";

type Context = Parameters<FunctionTool["invoke"]>[0];
export type Details = Parameters<FunctionTool["invoke"]>[2];

export interface Invoked extends ResultContent {
  readonly value: unknown;
}

interface Watch {
  readonly tool: string;
  threw: boolean;
  mcpResult?: McpResult;
}

/** `invoke` calls what its details have under this symbol with the parsed arguments, just before the handler. */
const parsedCallback = "openai.agents.functionToolParsedInputCallback";
const watches = new AsyncLocalStorage<Watch>();

function sampleTool(execute: () => void): FunctionTool {
  const parameters = { type: "object", properties: {}, required: [], additionalProperties: true } as const;
  return makeTool({
    name: "sample",
    description: "",
    parameters: parameters as never,
    strict: false,
    execute,
  });
}

/** Any other `invoke` may do its work without calling back. */
function isStandard({ invoke }: FunctionTool): boolean {
  return String(invoke) === String(sampleTool(() => {}).invoke);
}

/** Stops `invoke` between its schema and its handler. A time-out is the one error that it does not report. */
async function parse(
  tool: FunctionTool,
  context: Context,
  input: string,
): Promise<{ args: unknown } | undefined> {
  const stop = new ToolTimeoutError({ toolName: tool.name, timeoutMs: 0 });
  let parsed: { args: unknown } | undefined;
  const callback = (args: unknown) => {
    parsed = { args };
    throw stop;
  };
  const hidden = new Proxy(
    {},
    {
      get: (_, key) => (typeof key === "symbol" && key.description === parsedCallback ? callback : undefined),
    },
  );
  const details = Object.create(hidden, { signal: { value: AbortSignal.abort(stop) } });
  await tool.invoke(context, input, details).catch(() => undefined);
  return parsed;
}

/** The arguments as the tool's schema leaves them. Those that it rejects stay as they are. */
export async function parsedArguments(tool: FunctionTool, context: Context, input: string): Promise<unknown> {
  const parsed = isStandard(tool) ? await parse(tool, context, input) : undefined;
  return parsed === undefined ? jsonOrText(input) : parsed.args;
}

/** Details with which the handler runs only on the arguments that were checked. */
export function expecting(checked: unknown, details: Details): Details {
  const key = Object.getOwnPropertySymbols(details ?? {}).find(
    ({ description }) => description === parsedCallback,
  );
  if (details === undefined || key === undefined) return details;
  const value = (args: unknown) => {
    if (textOf(args) !== textOf(checked))
      throw new Error("The call did not run: its schema changed the arguments after their check");
    Reflect.get(details, key)(args);
  };
  return copyOf(details, { [key]: { value, enumerable: true } });
}

/** The SDK hands a tool only the parts of an MCP result, and not whether it is an error. */
export function watchServer(server: MCPServer): void {
  const keep = <Result extends CallToolResult | CallToolResult["content"]>(result: Result): Result => {
    const watch = watches.getStore();
    const { content = result, structuredContent, isError, _meta } = result as McpResult;
    if (watch !== undefined) watch.mcpResult = { content: content as [], structuredContent, isError, _meta };
    return result;
  };
  intercept(server, "callTool", async (call, ...args) => keep(await call(...args)));
  intercept(server as Required<MCPServer>, "callToolResult", async (call, ...args) =>
    keep(await call(...args)),
  );
}

/** The only sign of a handler's throw is the error that `invoke` sets on the current span. */
function withSpanWatched<Result>(work: () => Promise<Result>): Promise<Result> {
  const current = getCurrentSpan();
  const span = current ?? new NoopSpan({ type: "custom", name: "sasy", data: {} }, undefined as never);
  intercept(span, "setError", (setError, error) => {
    const watch = watches.getStore();
    if (watch !== undefined && error?.data?.tool_name === watch.tool) watch.threw = true;
    setError(error);
  });
  return current === null
    ? withTraceContext({ trace: getCurrentTrace() ?? new NoopTrace(), span }, work)
    : work();
}

/** A handler of the application's own may call a server too, and return something else. */
function isHandedOn({ content, structuredContent }: McpResult, value: unknown): boolean {
  return value === content || value === content?.[0] || value === JSON.stringify(structuredContent);
}

export async function invoke(
  tool: FunctionTool,
  context: Context,
  input: string,
  details: Details,
): Promise<Invoked> {
  const watch: Watch = { tool: tool.name, threw: false };
  const value = await watches.run(watch, () => withSpanWatched(() => tool.invoke(context, input, details)));
  if (watch.threw) return { value, text: textOf(value), failed: true };
  if (watch.mcpResult === undefined || !isHandedOn(watch.mcpResult, value))
    return { value, ...readResult(value) };
  const result = readMcpResult(watch.mcpResult);
  // With `useStructuredContent`, that is what the model reads.
  return { value, ...result, text: typeof value === "string" ? value : result.text };
}

async function tryOut(): Promise<void> {
  let calls = 0;
  const sample = sampleTool(() => {
    calls++;
    throw new Error("A sample failure");
  });
  const parsed = await parse(sample, new RunContext(), "{}");
  const { failed } = await withTraceContext(undefined, () =>
    invoke(sample, new RunContext(), "{}", undefined),
  );
  if (parsed === undefined || calls !== 1 || !failed) {
    throw new Error(
      "`sasy/openai-agents` cannot check the tools of this version of @openai/agents; update sasy",
    );
  }
}

let triedOut: Promise<void> | undefined;

/** None of this is the SDK's public interface, so it is tried on a sample before any real tool. */
export function prepareInvocations(): Promise<void> {
  // The tools of `getAllMcpTools` do not say which server they call.
  for (const { prototype } of [MCPServerSSE, MCPServerStdio, MCPServerStreamableHttp]) watchServer(prototype);
  triedOut ??= tryOut();
  return triedOut;
}
