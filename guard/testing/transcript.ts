import { randomUUID } from "node:crypto";
import { appendFileSync, mkdirSync } from "node:fs";
import { dirname } from "node:path";

export interface ToolUse {
  readonly id: string;
  readonly name: string;
  readonly input: object;
}

/** Writes records as Claude Code does. */
export class TranscriptWriter {
  readonly file: string;
  /** The record that the next one hangs off. Setting it back is a rewind. */
  last: string | null = null;
  promptId = randomUUID();
  /** While set, records wait for `catchUp`. */
  lags = false;
  readonly #cwd: string;
  #waiting = "";

  constructor(file: string, cwd: string) {
    this.file = file;
    this.#cwd = cwd;
    mkdirSync(dirname(file), { recursive: true });
  }

  catchUp(): void {
    appendFileSync(this.file, this.#waiting);
    this.#waiting = "";
  }

  write(record: object): string {
    const uuid = randomUUID();
    this.#waiting += `${JSON.stringify({ parentUuid: this.last, ...record, uuid, cwd: this.#cwd })}\n`;
    this.last = uuid;
    if (!this.lags) this.catchUp();
    return uuid;
  }

  user(content: unknown, fields: object = {}): string {
    return this.write({
      type: "user",
      promptId: this.promptId,
      message: { role: "user", content },
      ...fields,
    });
  }

  prompt(text: string): string {
    this.promptId = randomUUID();
    return this.user(text);
  }

  call(use: ToolUse, reply: string = randomUUID()): string {
    const message = { id: reply, role: "assistant", content: [{ type: "tool_use", ...use }] };
    return this.write({ type: "assistant", message });
  }

  result(id: string, content: string, isError = false, fields: object = {}): string {
    return this.user([{ type: "tool_result", tool_use_id: id, content, is_error: isError }], fields);
  }

  compact(): void {
    this.write({
      type: "system",
      subtype: "compact_boundary",
      parentUuid: null,
      logicalParentUuid: this.last,
    });
    this.user("This session is being continued. Summary: files were read.", { isCompactSummary: true });
  }
}
