import type { z } from "zod";

const requestMilliseconds = 8_000;

/** How many requests one install may have open at once. */
export const concurrency = 16;

export class StatusError extends Error {
  readonly status: number;

  constructor(server: string, status: number) {
    super(status === 404 ? `${server} does not know it` : `${server} answered with status ${status}`);
    this.status = status;
  }
}

export interface JsonRequest<Value> {
  /** Names the server in errors, since its URL may hold a password. */
  readonly server: string;
  readonly url: string;
  readonly schema: z.ZodType<Value>;
  readonly signal: AbortSignal;
  /** Makes it a POST. */
  readonly body?: unknown;
}

export async function fetchJson<Value>({
  server,
  url,
  schema,
  signal,
  body,
}: JsonRequest<Value>): Promise<Value> {
  const slow = new AbortController();
  const timer = setTimeout(() => slow.abort(), requestMilliseconds);
  const stop = (): void => slow.abort();
  signal.addEventListener("abort", stop);
  try {
    signal.throwIfAborted();
    const response = await fetch(url, {
      signal: slow.signal,
      headers: {
        accept: "application/json",
        ...(body !== undefined && { "content-type": "application/json" }),
      },
      ...(body !== undefined && { method: "POST", body: JSON.stringify(body) }),
    });
    const text = await response.text();
    if (!response.ok) throw new StatusError(server, response.status);
    return schema.parse(JSON.parse(text));
  } catch (error) {
    if (error instanceof StatusError) throw error;
    if (signal.aborted || slow.signal.aborted) throw new Error(`${server} did not answer in time`);
    throw new Error(
      error instanceof TypeError ? `${server} cannot be reached` : `${server} gave a malformed answer`,
    );
  } finally {
    clearTimeout(timer);
    signal.removeEventListener("abort", stop);
  }
}
