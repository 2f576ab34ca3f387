// Everything that a command prints passes through here, so no input can drive the terminal.
import { visible, visibleJson, visibleLine } from "../stdlib/text/visible.ts";
import { causeOf, formatPlace, InputError, type Place } from "./errors.ts";

/** Prints a result, and a line ending. */
export function print(text: string): void {
  process.stdout.write(`${visible(text)}\n`);
}

export function printJson(value: unknown): void {
  process.stdout.write(`${visibleJson(value)}\n`);
}

/** JSON with no line break, and nothing hidden. */
export function jsonLine(value: unknown): string {
  return visibleJson(value, 0);
}

/** Prints a diagnostic or a remark on standard error. */
export function warn(text: string): void {
  process.stderr.write(`${visible(text)}\n`);
}

/** A remark on a file, or on `file:line`, that fails nothing. */
export function note(place: string, text: string): void {
  warn(visibleLine(`${place}: note: ${text}`));
}

export interface Problem extends Partial<Place> {
  readonly message: string;
}

export function problemOf(error: unknown): Problem {
  if (error instanceof InputError) return { ...error.place, message: error.message };
  const file = (error as NodeJS.ErrnoException | undefined)?.path;
  return { ...(file === undefined ? {} : { file }), message: causeOf(error) };
}

export function formatProblem({ file, line, column, message }: Problem): string {
  return `${file === undefined ? "sasy" : visibleLine(formatPlace({ file, line, column }))}: error: ${message}`;
}

/** `1 rule`, `2 rules`. */
export function counted(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}
