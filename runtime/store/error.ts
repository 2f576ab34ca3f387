import { messageOf } from "../input/fields.ts";

/** The store failed, or its log cannot be read. What the call would have recorded may be stored or not. */
export class StoreError extends Error {
  /** The session was erased, or has another owner now. This handle is of no more use, and a new one may be. */
  readonly isStale: boolean;

  constructor(message: string, options?: { readonly cause?: unknown; readonly isStale?: boolean }) {
    super(message, options);
    this.name = "StoreError";
    this.isStale = options?.isStale === true;
  }
}

export function asStoreError(cause: unknown, place: string): StoreError {
  return cause instanceof StoreError ? cause : new StoreError(`${place}: ${messageOf(cause)}`, { cause });
}
