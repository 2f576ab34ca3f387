import { getSystemErrorMap } from "node:util";

export interface Place {
  readonly file: string;
  readonly line?: number;
  readonly column?: number;
}

/** Wrong usage or unreadable input. It ends the command with status 2. */
export class InputError extends Error {
  readonly place: Place | undefined;

  constructor(message: string, place?: Place) {
    super(message);
    this.place = place;
  }
}

export function formatPlace({ file, line, column = 1 }: Place): string {
  return line === undefined ? file : `${file}:${line}:${column}`;
}

/** What went wrong, without the error code and system call that Node puts around a file error. */
export function causeOf(error: unknown): string {
  if (!(error instanceof Error)) return String(error);
  const { code, errno } = error as NodeJS.ErrnoException;
  if (code === "EISDIR") return "it is a folder";
  return (errno !== undefined && getSystemErrorMap().get(errno)?.[1]) || error.message;
}
