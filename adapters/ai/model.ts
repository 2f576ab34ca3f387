import type { LanguageModel, LanguageModelMiddleware } from "ai";
import type { ProviderResult, Reply } from "../core/conversation.ts";
import type { Mark } from "../core/entry.ts";
import { callsIn, isLocalCall, textIn } from "./messages.ts";
import type { Run } from "./run.ts";
import { isVersion6, wrapLanguageModel } from "./sdk.ts";

export type Model = ReturnType<typeof wrapLanguageModel>;
/** A model of any specification that the SDK takes. */
export type AnyModel = Exclude<LanguageModel, string>;
type Parameters = globalThis.Parameters<Model["doGenerate"]>[0];
type Content = Awaited<ReturnType<Model["doGenerate"]>>["content"][number];
type StreamPart =
  Awaited<ReturnType<Model["doStream"]>>["stream"] extends ReadableStream<infer Part> ? Part : never;

function replyOf(content: readonly Content[]): Reply {
  const results = content.filter((part) => part.type === "tool-result");
  const calls = content.filter((part) => part.type === "tool-call").filter((call) => !isLocalCall(call));
  // A result may come a step after its call.
  const ran = [
    ...calls.filter((call) => !results.some(({ toolCallId }) => toolCallId === call.toolCallId)),
    ...results,
  ];
  const providerResults: ProviderResult[] = ran.map((part) => ({
    tool: part.toolName,
    value: "result" in part ? part.result : undefined,
  }));
  // Some providers search with no call to show for it.
  const sources = content.filter((part) => part.type === "source");
  if (sources.length > 0) providerResults.push({ tool: "sources", value: sources });
  return { text: textIn(content), calls: callsIn(content), providerResults };
}

/** The SDK hands a part's `providerMetadata` back as its `providerOptions`. */
function withMark<Part extends Content | StreamPart>(part: Part, mark: Mark): Part {
  const { providerMetadata } = part as Content;
  return { ...part, providerMetadata: { ...providerMetadata, sasy: mark } };
}

/**
 * Text flows as it comes. Calls wait until the whole reply is recorded, and so does the end of the last text,
 * which carries the mark: a stream that breaks off must not leave a mark that names nothing.
 */
function recording(record: (reply: Reply) => Promise<Mark>): TransformStream<StreamPart, StreamPart> {
  const content: Content[] = [];
  const texts = new Map<string, { type: "text"; text: string }>();
  const calls: StreamPart[] = [];
  let textEnd: StreamPart[] = [];
  let recorded = false;

  async function release(output: TransformStreamDefaultController<StreamPart>): Promise<void> {
    if (recorded) return;
    recorded = true;
    const mark = await record(replyOf(content));
    for (const part of [...textEnd, ...calls]) output.enqueue(withMark(part, mark));
  }

  return new TransformStream({
    async transform(part, output) {
      if (part.type === "text-start" || part.type === "text-end") {
        for (const end of textEnd.splice(0)) output.enqueue(end);
      }
      if (part.type === "text-start") {
        const text = { type: "text" as const, text: "" };
        texts.set(part.id, text);
        content.push(text);
      } else if (part.type === "text-delta") {
        const text = texts.get(part.id);
        if (text !== undefined) text.text += part.delta;
      } else if (part.type === "tool-call" || part.type === "tool-result" || part.type === "source")
        content.push(part);
      else if (part.type === "finish") await release(output);

      if (!recorded && part.type === "text-end") textEnd = [part];
      else if (!recorded && isLocalCall(part)) calls.push(part);
      else output.enqueue(part);
    },
    flush: release,
  });
}

/** `checked` names the tools whose `execute` goes through this run. */
export function protectModel(run: Run, model: AnyModel, checked: ReadonlySet<string>): Model {
  if (typeof model === "string")
    throw new TypeError("`protect` needs a model object; for an ID, pass `gateway(id)`");

  function prepare({ prompt, tools = [], abortSignal }: Parameters): ReturnType<Run["prepare"]> {
    run.signal = abortSignal;
    if (!isVersion6 && !run.wasAnnounced && checked.size > 0) {
      run.monitor.requireAccepted("prepareStep", "the run's `telemetry` options hide what it began with");
    }
    for (const tool of tools) {
      if (tool.type === "provider") {
        if (!checked.has(tool.name)) run.monitor.requireAccepted(tool.name, "the provider runs it");
      } else if (tool.providerOptions?.sasy?.run !== run.id) {
        run.monitor.requireAccepted(
          tool.name,
          "it has no `execute`, or did not come from the same `protect`",
        );
      }
    }
    return run.prepare(prompt);
  }

  const middleware: LanguageModelMiddleware = {
    specificationVersion: "v3",
    async wrapGenerate({ params, doGenerate }) {
      const record = await prepare(params);
      const result = await doGenerate();
      const mark = await record(replyOf(result.content));
      return { ...result, content: result.content.map((part) => withMark(part, mark)) };
    },
    async wrapStream({ params, doStream }) {
      const record = await prepare(params);
      const result = await doStream();
      return { ...result, stream: result.stream.pipeThrough(recording(record)) };
    },
  };
  const wrapped = wrapLanguageModel({ model: model as Model, middleware });
  // Version 6 converts an older model's usage only when it runs it, and only if the model still says its age.
  return isVersion6 ? ({ ...wrapped, specificationVersion: model.specificationVersion } as Model) : wrapped;
}
