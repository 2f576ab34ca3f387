// Plays Codex: sends its hook events and writes its rollouts. No call is ever run.
import { randomUUID } from "node:crypto";
import { appendFileSync } from "node:fs";
import { join } from "node:path";
import type { Sandbox } from "../../../testing/sandbox.ts";

export interface ClientOptions {
  readonly cwd?: string;
  /** Runs `sasy-guard hook` for each event, where otherwise the test itself talks to the daemon. */
  readonly spawns?: boolean;
  /** The conversation of which this is a sub-agent. */
  readonly parent?: PlayedCodex;
  readonly header?: object;
}

export class PlayedCodex {
  readonly thread = randomUUID();
  readonly session: string;
  readonly rollout: string;
  turn = randomUUID();
  /** The ordinal of the next line. */
  lines = 0;
  readonly #sandbox: Sandbox;
  readonly #options: ClientOptions;

  constructor(sandbox: Sandbox, options: ClientOptions = {}) {
    const { cwd = sandbox.project, parent, header } = options;
    this.#sandbox = sandbox;
    this.#options = { ...options, cwd };
    this.session = parent?.session ?? this.thread;
    this.rollout = sandbox.write(
      join(sandbox.home, ".codex/sessions/2026/01/02", `rollout-2026-01-02T03-04-05-${this.thread}.jsonl`),
      "",
    );
    this.write("session_meta", { id: this.thread, cwd, parent_thread_id: parent?.thread, ...header });
  }

  write(type: string, payload: object): void {
    appendFileSync(this.rollout, `${JSON.stringify({ ordinal: this.lines++, type, payload })}\n`);
  }

  writePrompt(text: string): void {
    this.turn = randomUUID();
    this.write("turn_context", { turn_id: this.turn, cwd: this.#options.cwd });
    this.write("response_item", { type: "message", role: "user", content: [{ type: "input_text", text }] });
  }

  writeCall(name: string, args: object, output: string, id: string = randomUUID()): void {
    this.write("response_item", {
      type: "function_call",
      name,
      arguments: JSON.stringify(args),
      call_id: id,
    });
    this.write("response_item", { type: "function_call_output", call_id: id, output });
  }

  writeCommand(cmd: string, output: string, status = 0, id?: string): void {
    this.writeCall(
      "exec_command",
      { cmd },
      `Wall time: 0.1 seconds\nProcess exited with code ${status}\nOutput:\n${output}`,
      id,
    );
  }

  eventText(name: string, fields: object = {}): string {
    const agent = this.#options.parent && { agent_id: this.thread, agent_type: "default" };
    const { cwd } = this.#options;
    return JSON.stringify({
      session_id: this.session,
      transcript_path: this.rollout,
      cwd,
      turn_id: this.turn,
      ...agent,
      hook_event_name: name,
      ...fields,
    });
  }

  /** Resolves to why Codex would block, or to "" if it would go on. */
  async send(name: string, fields: object = {}): Promise<string> {
    const event = this.eventText(name, fields);
    if (this.#options.spawns) {
      const { status, stderr } = await this.#sandbox.run(["hook", "--host", "codex"], event);
      return status === 2 ? stderr : "";
    }
    const { environment } = this.#sandbox;
    const { refusal, failure } = await this.#sandbox.request({
      command: "hook",
      host: "codex",
      event,
      environment,
    });
    return refusal ?? failure ?? "";
  }

  propose(tool: string, input: object, fields: object = {}): Promise<string> {
    return this.send("PreToolUse", {
      tool_name: tool,
      tool_input: input,
      tool_use_id: randomUUID(),
      ...fields,
    });
  }

  /** A call and its output, through hooks alone. Resolves to its ID. */
  async report(tool: string, input: object, output = ""): Promise<string> {
    const fields = { tool_name: tool, tool_input: input, tool_use_id: randomUUID() };
    await this.send("PreToolUse", fields);
    await this.send("PostToolUse", { ...fields, tool_response: output });
    return fields.tool_use_id;
  }
}
