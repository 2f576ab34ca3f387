import { type JsonObject, objectOf } from "../../../core/json.ts";
import type { Reply } from "../../../core/protocol.ts";
import {
  type Block,
  missingEntries,
  type NewEntries,
  type Report,
  type Standing,
  type ToolUse,
} from "../messages.ts";
import type { Context, ToolCallEvent, ToolResultEvent } from "./api.ts";
import type { Transport } from "./transport.ts";

const rejected = "sasy-guard blocked this call. The user has rejected it. Do not work around this.";

function withoutPictures(content: unknown): unknown {
  return Array.isArray(content) ? content.filter((block) => objectOf(block).type !== "image") : content;
}

/** Leaves out what is large and holds no text for the model. */
function slim({ data: _data, details: _details, ...entry }: JsonObject): JsonObject {
  const { details: _, ...message } = objectOf(entry.message);
  return entry.message
    ? { ...entry, message: { ...message, content: withoutPictures(message.content) } }
    : entry;
}

/** A script is given the structured output, which for a command is longer than what the model would see. */
function outputOf({ parentToolCallId, content, structuredContent: whole }: ToolResultEvent): unknown {
  const { type, output, exit_code: status, content: blocks, ...rest } = objectOf(whole);
  if (parentToolCallId === undefined || whole === undefined || type === "image")
    return withoutPictures(content);
  if (status !== undefined && typeof output === "string") return output;
  return blocks === undefined ? whole : [withoutPictures(blocks), type, output, rest];
}

function toolUse({ toolCallId, toolName, input }: ToolCallEvent, { sessionManager }: Context): ToolUse {
  let entry = sessionManager.getEntry(sessionManager.getLeafId() ?? "");
  while (entry && objectOf(entry.message).role !== "assistant")
    entry = sessionManager.getEntry(entry.parentId ?? "");
  return { reply: entry?.id ?? "", toolCallId, toolName, input };
}

/** One session of pi, as it speaks to the guard. */
export class GuardedSession {
  readonly standing: Standing;
  readonly #transport: Transport;
  /** How many entries the daemon has been sent. */
  #sent = 0;
  /** A script's calls come at once. Judged in turn, they share one dialog, and an answer serves them all. */
  #turn: Promise<unknown> = Promise.resolve();

  constructor(standing: Standing, transport: Transport) {
    this.standing = standing;
    this.#transport = transport;
  }

  /** Sends a past at once, since a command may start a sub-agent before any call. pi does not wait for it. */
  open(context: Context): void {
    if (!context.sessionManager.getEntries().some(({ message }) => message)) return;
    this.#turn = this.sendWithEntries({ type: "session_start" }, context).catch(() => undefined);
  }

  /** Why the call may not run, if it may not. */
  judge(event: ToolCallEvent, context: Context): Promise<string | undefined> {
    const reason = this.#turn.then(() => this.#judge(event, context));
    this.#turn = reason.catch(() => undefined);
    return reason;
  }

  /** Whether the guard has recorded it. */
  async record(event: ToolResultEvent, context: Context): Promise<boolean> {
    const report = { ...toolUse(event, context), output: outputOf(event), isError: event.isError };
    return (await this.send({ type: "tool_result", ...report }, context)).output !== undefined;
  }

  send(report: Report & Partial<NewEntries>, { cwd, sessionManager }: Context): Promise<Reply> {
    return this.#transport(
      JSON.stringify({ ...this.standing, cwd, file: sessionManager.getSessionFile(), ...report }),
    );
  }

  async sendWithEntries(report: Report, context: Context): Promise<Reply> {
    const all = context.sessionManager.getEntries();
    const from = (count: number): Promise<Reply> =>
      this.send({ ...report, after: all[count - 1]?.id, entries: all.slice(count).map(slim) }, context);
    let reply = await from(this.#sent > all.length ? 0 : this.#sent);
    if (reply.refusal?.includes(missingEntries)) reply = await from(0);
    if (reply.output !== undefined) this.#sent = all.length;
    return reply;
  }

  async #judge(event: ToolCallEvent, context: Context): Promise<string | undefined> {
    const asked = new Set<string>();
    for (;;) {
      const { output, refusal, failure } = await this.sendWithEntries(
        { type: "tool_call", ...toolUse(event, context) },
        context,
      );
      if (output === undefined)
        return refusal ?? failure ?? "sasy-guard could not judge this, so it is blocked.";
      if (output === "") return undefined;
      const { reason, questions }: Block = JSON.parse(output);
      const [next] = questions;
      if (!next || !context.hasUI || asked.has(next.approval)) return reason;
      asked.add(next.approval);
      const { approval, kind, question, approve, reject } = next;
      // A stray Enter picks the first.
      const choice = await context.ui.select(question, [reject, approve], { signal: context.signal });
      if (choice !== approve && choice !== reject) return reason;
      await this.send({ type: "answer", approval, approved: choice === approve }, context);
      // Proposed again, it would open a new question for the terminal.
      if (kind === "call" && choice === reject) return rejected;
    }
  }
}
