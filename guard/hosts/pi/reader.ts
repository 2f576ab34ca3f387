import type { Folders } from "../../core/functors/toolset.ts";
import { detailsOf } from "../../core/graph/calls.ts";
import { Chronicle, type Graph } from "../../core/graph/chronicle.ts";
import type { Content, Entry } from "../../core/graph/ledger.ts";
import type { Output } from "../../core/graph/outputs.ts";
import { attachedSource, instructionSource } from "../../core/graph/sources.ts";
import { textIn } from "../../core/graph/text.ts";
import { Frontier, type Thread } from "../../core/graph/thread.ts";
import { type JsonObject, listOf, objectOf, stringOf } from "../../core/json.ts";
import { callId, callOf, isBlock, textOfContent } from "./calls.ts";

/** Where the conversation stands after an entry. */
interface Position {
  context: readonly Entry[];
  /** The ID of the model's latest reply. */
  readonly reply: string;
}

/** How pi sets a file in a prompt, and one of instructions in the system prompt. */
const attachedFile = /^<file name="(.*)">\n([\s\S]*?)\n<\/file>$/gm;
const instructionFile = /^<project_instructions path="(.*)">\n([\s\S]*?)\n<\/project_instructions>$/gm;

function outcomeOf(isError: boolean, content: unknown): Output["outcome"] {
  if (!isError) return "returned";
  return isBlock(content) ? "refused" : "error";
}

/**
 * Turns the tree of one session's entries into messages. An entry arrives before any later event, so all that
 * events have reported is already part of its past: each entry takes that in, and keeps it when the user
 * leaves its branch and comes back, or forks it.
 */
export class SessionReader {
  readonly #thread: Thread;
  readonly #chronicle: Chronicle;
  readonly #graph: Graph & { readonly place: Folders };
  readonly #positions = new Map<unknown, Position>();
  readonly #canBranch: boolean;
  #current: Position;
  #key = "";
  #cwd: string | undefined;

  /** Without `canBranch`, nothing is ever left behind. */
  constructor(thread: Thread, graph: Graph & { readonly place: Folders }, canBranch: boolean) {
    this.#thread = thread;
    this.#chronicle = new Chronicle(thread, graph);
    this.#graph = graph;
    this.#canBranch = canBranch;
    this.#current = { context: this.#chronicle.context, reply: "" };
    this.#positions.set(null, this.#current);
  }

  get isEmpty(): boolean {
    return this.#positions.size === 1;
  }

  get #place(): Folders {
    return { ...this.#graph.place, ...(this.#cwd && { cwd: this.#cwd }) };
  }

  has(id: string): boolean {
    return this.#positions.has(id);
  }

  take(entry: JsonObject): void {
    if (entry.type === "session") this.#cwd = stringOf(entry.cwd);
    // The first format had no IDs, and no branches.
    const isEntry = "parentId" in entry || "role" in objectOf(entry.message);
    const id = stringOf(entry.id) ?? String(this.#positions.size);
    if (!isEntry || this.has(id)) return;
    // An ID is short, and unique only in its own session.
    this.#key = `${id}@${entry.timestamp}`;
    this.#chronicle.begin(this.#key);

    const from = this.#positions.get(entry.parentId) ?? this.#current;
    const message = objectOf(entry.message);
    if (from !== this.#current) {
      // An output opens no branch. It comes from a second process on the session, whose events must still count.
      if (this.#canBranch && message.role !== "toolResult") this.#moveTo(from);
      else this.#note({ role: "system" }, from.context);
    }
    const reply = message.role === "assistant" ? id : from.reply;
    if (entry.type === "message") this.#takeMessage(message, reply);
    else {
      const text = textOfContent(entry.summary ?? entry.content ?? entry.replacement);
      const summarised = this.#positions.get(entry.fromId ?? "")?.context ?? [];
      if (text !== "") this.#note({ role: "system", text }, summarised);
    }
    this.#current = { context: this.#chronicle.context, reply };
    this.#positions.set(id, this.#current);
  }

  /** Takes in the branch of a process that is still at this entry, though another has gone on elsewhere. */
  include(id: unknown): void {
    const position = this.#positions.get(id);
    if (position && position !== this.#current) this.#thread.join(position.context);
  }

  #moveTo({ context }: Position): void {
    const name = `rewind:${this.#thread.agent}:${this.#key}`;
    if (!this.#graph.ledger.find(name)) {
      this.#current.context = this.#thread.context;
      this.#thread.rewind(name, context, () => true);
    }
    this.#thread.written = new Frontier(context);
  }

  #note(content: Content, further: readonly Entry[] = []): void {
    this.#chronicle.note(content, [...this.#thread.context, ...further]);
  }

  #takeMessage(message: JsonObject, reply: string): void {
    if (message.role === "assistant") this.#takeReply(message, reply);
    else if (message.role === "toolResult") this.#takeResult(message, reply);
    else if (message.role === "user") this.#takePrompt(textOfContent(message.content));
    else if (message.role === "bashExecution") this.#takeUsersCommand(message);
    else this.#takeOther(message);
  }

  /** The system prompt and its changes, or a role that an extension has added. */
  #takeOther({ content, summary, sections, toolsAdded }: JsonObject): void {
    const text = textIn([textOfContent(content), summary, sections, toolsAdded]);
    const rest = text.replace(instructionFile, (_, path: string, instructions: string) => {
      this.#chronicle.meet(instructionSource(this.#graph.ledger, path, instructions));
      return "";
    });
    this.#note({ role: "system", text: rest });
  }

  #takePrompt(text: string): void {
    const rest = text.replace(attachedFile, (_, path: string, content: string) => {
      const read = { tool: "read", args: { path } };
      this.#chronicle.meet(attachedSource(this.#graph.ledger, path, content, read, this.#place));
      return "";
    });
    this.#chronicle.prompt(rest);
    this.#note({ role: "system" });
  }

  #takeReply({ content }: JsonObject, reply: string): void {
    const blocks = listOf(content).map(objectOf);
    this.#note({ role: "assistant", text: textIn(blocks.map(({ text, thinking }) => [text, thinking])) });
    for (const block of blocks.filter(({ type }) => type === "toolCall")) this.#call(block, reply);
  }

  #call({ id, name, arguments: args }: JsonObject, reply: string): string {
    const call = callOf(callId(reply, id), stringOf(name) || "unknown", objectOf(args));
    this.#chronicle.call(call, this.#place);
    return call.id;
  }

  #takeResult({ toolCallId, content, isError, nestedCalls }: JsonObject, reply: string): void {
    const text = textOfContent(content);
    for (const inner of listOf(objectOf(nestedCalls).calls).map(objectOf)) {
      const id = this.#call(inner, reply);
      const reported = this.#graph.ledger.find(`result:${id}`);
      const outcome = outcomeOf(inner.status === "error", inner.error);
      // pi keeps no output of an inner call. Where no event told it, what the script printed stands in.
      if (reported) this.#chronicle.meet(reported);
      else this.#chronicle.output({ callId: id, text: stringOf(inner.error) ?? text, outcome });
    }
    const outcome = outcomeOf(isError === true, content);
    this.#chronicle.output({ callId: callId(reply, toolCallId), text, outcome });
    this.#note({ role: "system" });
  }

  /** The user typed it, so it is not judged. But the model reads its output. */
  #takeUsersCommand({ command, output, exitCode, excludeFromContext }: JsonObject): void {
    if (excludeFromContext === true) return;
    const name = `typed:${this.#key}`;
    const call = { tool: "bash", args: { command } };
    const content: Content = {
      role: "tool",
      text: textIn(output),
      ...(exitCode === 0 ? { resultOf: call } : { failureOf: call }),
    };
    const known = this.#graph.ledger.find(name);
    if (known) this.#chronicle.meet(known);
    else this.#chronicle.put(name, content, this.#thread.context, detailsOf({}, this.#place));
  }
}
