import { status } from "@grpc/grpc-js";
import { causeOf } from "../frame/errors.ts";
import { warn } from "../frame/output.ts";

/**
 * A request that is turned down, with a message for its sender. `INVALID_ARGUMENT` is only for a claim that
 * was checked and is false: the SDK answers it by dropping a message's ancestry, and carries on.
 */
export class Refusal extends Error {
  readonly code: status;

  constructor(code: keyof typeof status, message: string) {
    super(message);
    this.code = status[code];
  }
}

/** A client's text for a message. A status travels in a header, which has little room. */
export function quote(text: string): string {
  return JSON.stringify(text.length > 100 ? `${text.slice(0, 100)}…` : text);
}

/** Tells the operator, and returns what a client is told. The cause may hold a path or a password. */
export function reportFailure(error: unknown): string {
  const file = (error as NodeJS.ErrnoException | undefined)?.path;
  warn(`${file ?? "sasy"}: error: ${causeOf(error)}`);
  return "the server could not use its store, or failed otherwise; its own log has the cause";
}
