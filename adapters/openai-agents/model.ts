import type { Model, ModelProvider, ModelRequest, ModelResponse, StreamEvent } from "@openai/agents";
import { intercept } from "../core/intercept.ts";
import { type Item, withMark, withoutMark } from "./items.ts";
import { places, type Run } from "./run.ts";

/** Not for a request that a guardrail's own code makes. */
function runMaking(request: ModelRequest): Run | undefined {
  return "toolsExplicitlyProvided" in request ? places.getStore()?.run : undefined;
}

async function prepare(run: Run, request: ModelRequest) {
  const { monitor, checked } = run;
  for (const { type, name } of request.tools) {
    if (type === "hosted_tool") monitor.requireAccepted(name, "the provider runs it");
    else if (type !== "function") monitor.requireAccepted(name, "it is no function tool");
    else if (!checked.has(name)) monitor.requireAccepted(name, "it is not among its agent's tools");
  }
  for (const option of ["previousResponseId", "conversationId"] as const) {
    if (request[option] !== undefined) monitor.requireAccepted(option, "the provider keeps the history");
  }
  const record = await run.prepare(request);
  const { input } = request;
  return {
    sent: { ...request, input: typeof input === "string" ? input : input.map(withoutMark) },
    async marked<Output extends Item>(output: readonly Output[]): Promise<Output[]> {
      const mark = await record(output);
      return output.map((item) => withMark(item, mark));
    },
  };
}

/** A model may call another, whose reply is not the run's. */
function outsideRun<Result>(work: () => Result): Result {
  return places.run(undefined, work);
}

async function respond(run: Run, request: ModelRequest, call: Model["getResponse"]): Promise<ModelResponse> {
  const { sent, marked } = await prepare(run, request);
  const response = await outsideRun(() => call(sent));
  return { ...response, output: await marked(response.output) };
}

/** Events flow as they come. The runner takes the calls from the last, which waits until the reply is recorded. */
async function* stream(
  run: Run,
  request: ModelRequest,
  call: Model["getStreamedResponse"],
): AsyncIterable<StreamEvent> {
  const { sent, marked } = await prepare(run, request);
  const events = outsideRun(() => call(sent)[Symbol.asyncIterator]());
  const next = () => outsideRun(() => events.next());
  for await (const event of {
    [Symbol.asyncIterator]: () => ({ next, return: events.return?.bind(events) }),
  }) {
    if (event.type !== "response_done") yield event;
    else yield { ...event, response: { ...event.response, output: await marked(event.response.output) } };
  }
}

export function watchModel(model: Model | string | undefined): void {
  if (typeof model !== "object") return;
  intercept(model, "getResponse", (call, request) => {
    const run = runMaking(request);
    return run === undefined ? call(request) : respond(run, request, call);
  });
  intercept(model, "getStreamedResponse", (call, request) => {
    const run = runMaking(request);
    return run === undefined ? call(request) : stream(run, request, call);
  });
}

export function watchProvider(provider: ModelProvider): void {
  intercept(provider, "getModel", (getModel, name) => {
    if (places.getStore()?.run === undefined) return getModel(name);
    return Promise.resolve(getModel(name)).then((model) => {
      watchModel(model);
      return model;
    });
  });
}
