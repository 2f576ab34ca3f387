import type { SessionEvent } from "../../runtime/index.ts";

export interface SessionFile {
  readonly file: string;
  readonly events: readonly SessionEvent[];
  /** For each event, the line that it comes from: in YAML, the first line of its step. */
  readonly lines: readonly number[];
  /** For each event, the last line of its step. */
  readonly lastLines: readonly number[];
}

/** One of a file's sessions. */
export interface FileSession extends SessionFile {
  readonly name: string | undefined;
}

export interface PlacedEvent {
  readonly event: SessionEvent;
  readonly line: number;
  readonly lastLine: number;
}

export function isYaml(file: string): boolean {
  return /\.ya?ml$/i.test(file);
}

export function hasSessionExtension(file: string): boolean {
  return /\.(jsonl|ndjson)$/i.test(file) || isYaml(file);
}
