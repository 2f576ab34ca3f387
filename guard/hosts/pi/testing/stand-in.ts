// Plays pi to the real extension: keeps a session's entries, and fires its events. No call is ever run.
import { randomBytes, randomUUID } from "node:crypto";
import type { JsonObject } from "../../../core/json.ts";
import type { Sandbox } from "../../../testing/sandbox.ts";
import type { Context, SessionEntry } from "../extension/api.ts";
import type { Household } from "../extension/family.ts";
import { attach } from "../extension/index.ts";
import type { Transport } from "../extension/transport.ts";

export interface Use {
  readonly toolCallId: string;
  readonly parentToolCallId?: string;
  readonly toolName: string;
  readonly input: JsonObject;
}

export interface Options {
  readonly id?: string;
  readonly cwd?: string;
  readonly entries?: readonly SessionEntry[];
  readonly environment?: Household["environment"];
  /** Runs `sasy-guard hook` for each event. */
  readonly spawns?: boolean;
  readonly transport?: Transport;
}

function transportOf(sandbox: Sandbox, spawns: boolean | undefined): Transport {
  return async (event) => {
    if (!spawns)
      return sandbox.request({ command: "hook", host: "pi", event, environment: sandbox.environment });
    const { status, stdout, stderr } = await sandbox.run(["hook", "--host", "pi"], event);
    return status === 0 ? { output: stdout.trim() } : { refusal: stderr };
  };
}

export class StandIn {
  readonly id: string;
  readonly entries: SessionEntry[];
  readonly household: Household;
  leaf: string | null;
  /** What the user picks in each dialog. Without it, there is no user interface. */
  answer: "approve" | "reject" | "dismiss" | undefined;
  readonly questions: string[] = [];
  readonly #sandbox: Sandbox;
  readonly #cwd: string;
  readonly #transport: Transport;
  readonly #handlers: [string, (event: never, context: Context) => unknown][] = [];
  readonly #byId = new Map<string, SessionEntry>();

  constructor(sandbox: Sandbox, options: Options = {}) {
    this.#sandbox = sandbox;
    this.#cwd = options.cwd ?? sandbox.project;
    this.#transport = options.transport ?? transportOf(sandbox, options.spawns);
    this.id = options.id ?? randomUUID();
    this.entries = [...(options.entries ?? [])];
    for (const entry of this.entries) this.#byId.set(entry.id, entry);
    this.leaf = this.entries.at(-1)?.id ?? null;
    this.household = { environment: { ...options.environment }, sessions: new Set() };
    this.loadExtension();
    void this.emit("session_start");
  }

  loadExtension(): void {
    const on = (name: string, handler: (event: never, context: Context) => unknown): void =>
      void this.#handlers.push([name, handler]);
    const appendEntry = (customType: string, data: unknown): void =>
      void this.append({ type: "custom", customType, data });
    attach({ on, appendEntry }, this.#transport, this.household);
  }

  async emit(type: string, event: object = {}): Promise<JsonObject | undefined> {
    const context: Context = {
      cwd: this.#cwd,
      hasUI: this.answer !== undefined,
      ui: {
        select: async (question, [reject, approve]) => {
          this.questions.push(question);
          return { approve, reject, dismiss: undefined }[this.answer ?? "dismiss"];
        },
      },
      sessionManager: {
        getSessionId: () => this.id,
        getSessionFile: () => undefined,
        getEntries: () => [...this.entries],
        getEntry: (id) => this.#byId.get(id),
        getLeafId: () => this.leaf,
      },
    };
    for (const [, handler] of this.#handlers.filter(([name]) => name === type)) {
      const result = await handler(event as never, context);
      if (result) return result as JsonObject;
    }
    return undefined;
  }

  append(fields: JsonObject): string {
    const id = randomBytes(4).toString("hex");
    const entry = { id, parentId: this.leaf, timestamp: new Date().toISOString(), ...fields };
    this.entries.push(entry);
    this.#byId.set(id, entry);
    this.leaf = id;
    return id;
  }

  say(role: string, fields: JsonObject): string {
    return this.append({ type: "message", message: { role, ...fields } });
  }

  async prompt(content: string): Promise<void> {
    await this.emit("input");
    this.say("user", { content });
  }

  /** Adds the model's reply. As with some providers, every call has the same ID. */
  writeCall(toolName: string, input: JsonObject): Use {
    this.say("assistant", {
      content: [{ type: "toolCall", id: "call_0", name: toolName, arguments: input }],
    });
    return { toolCallId: "call_0", toolName, input };
  }

  writeResult({ toolCallId, toolName }: Use, text: string, isError = false, fields: JsonObject = {}): void {
    this.say("toolResult", { toolCallId, toolName, content: [{ type: "text", text }], isError, ...fields });
  }

  /** Why the call is blocked, or "". */
  async before(use: Use): Promise<string> {
    return String((await this.emit("tool_call", use))?.reason ?? "");
  }

  after(use: Use, text: string, isError = false, fields: JsonObject = {}): Promise<JsonObject | undefined> {
    return this.emit("tool_result", { ...use, content: [{ type: "text", text }], isError, ...fields });
  }

  /** A whole call, during which `work` is done and gives the output. Resolves to why it was blocked, or "". */
  async call(
    tool: string,
    input: JsonObject,
    work: string | ((use: Use) => Promise<string>) = "ok",
  ): Promise<string> {
    const use = this.writeCall(tool, input);
    const reason = await this.before(use);
    const output = reason || (typeof work === "string" ? work : await work(use));
    if (!reason) await this.after(use, output);
    this.writeResult(use, output, reason !== "");
    return reason;
  }

  /** Another process on the same session. */
  resumed(): StandIn {
    return new StandIn(this.#sandbox, { id: this.id, entries: this.entries });
  }

  /** A new session with the entries that lead to `leaf`. */
  forked(leaf = this.leaf): StandIn {
    const entries: SessionEntry[] = [];
    for (let entry = this.#byId.get(leaf ?? ""); entry; entry = this.#byId.get(entry.parentId ?? ""))
      entries.unshift(entry);
    return new StandIn(this.#sandbox, { entries });
  }

  /** A pi that this one starts. */
  async child(): Promise<StandIn> {
    const child = new StandIn(this.#sandbox, { environment: this.household.environment });
    await child.prompt("Task: look around");
    return child;
  }
}
