import { type LanguageModelMiddleware, wrapLanguageModel } from "ai";
import type { Reply } from "../core/conversation.ts";
import type { Mark } from "../core/entry.ts";
import { callsIn, isLocalCall, textIn } from "./messages.ts";
import type { Run } from "./run.ts";

export type Model = ReturnType<typeof wrapLanguageModel>;
type Parameters = globalThis.Parameters<Model["doGenerate"]>[0];
type Content = Awaited<ReturnType<Model["doGenerate"]>>["content"][number];
type StreamPart =
  Awaited<ReturnType<Model["doStream"]>>["stream"] extends ReadableStream<infer Part> ? Part : never;

function replyOf(content: readonly Content[]): Reply {
  const providerResults = content.flatMap((part) => {
    if (part.type !== "tool-call" || isLocalCall(part)) return [];
    const result = content.findLast(
      (other) => other.type === "tool-result" && other.toolCallId === part.toolCallId,
    );
    return [{ tool: part.toolName, value: result?.type === "tool-result" ? result.result : undefined }];
  });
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
      } else if (part.type === "tool-call" || part.type === "tool-result") content.push(part);
      else if (part.type === "finish") await release(output);

      if (!recorded && part.type === "text-end") textEnd = [part];
      else if (!recorded && isLocalCall(part)) calls.push(part);
      else output.enqueue(part);
    },
    flush: release,
  });
}

/** `checked` names the tools whose `execute` goes through this run. */
export function protectModel(run: Run, model: Model, checked: ReadonlySet<string>): Model {
  function prepare({ prompt, tools = [] }: Parameters): ReturnType<Run["prepare"]> {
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
  return wrapLanguageModel({ model, middleware });
}
