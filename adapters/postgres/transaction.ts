import { within } from "../stores/turns.ts";

/** The part of a `pg` client that the store uses. */
export interface PostgresClient {
  query(text: string, values?: unknown[]): Promise<{ rows: unknown[] }>;
  release(destroy?: boolean): void;
  on(event: "error", listener: (error: Error) => void): unknown;
  off(event: "error", listener: (error: Error) => void): unknown;
}

/** The part of a `pg.Pool` that the store uses. */
export interface PostgresPool {
  connect(): Promise<PostgresClient>;
  on(event: "error", listener: (error: Error) => void): unknown;
  listenerCount(event: "error"): number;
}

export type Query = <Row>(text: string, values?: unknown[]) => Promise<Row[]>;

/** A connection that breaks emits an error, which ends the process unless something listens. */
export function ignoreError(): void {}

class Timeout extends Error {}

/** A writer waits this long for a lock, and then gives its connection to others before it tries again. */
const lockSlice = 200;
const lockNotAvailable = "55P03";

export function lateBy(timeout: number): () => Error {
  return () => new Timeout(`the database did not answer within ${timeout} ms`);
}

/** Runs `work` in one transaction. No step waits longer than `timeout` milliseconds for the database. */
export function transaction<Result>(
  pool: PostgresPool,
  timeout: number,
  work: (query: Query) => Promise<Result>,
): Promise<Result> {
  return lockingTransaction(pool, timeout, undefined, work);
}

/** The same, after `lock`, which may run more than once and must write nothing. */
export async function lockingTransaction<Locked, Result>(
  pool: PostgresPool,
  timeout: number,
  lock: ((query: Query) => Promise<Locked>) | undefined,
  work: (query: Query, locked: Locked) => Promise<Result>,
): Promise<Result> {
  const deadline = performance.now() + timeout;
  for (let mayReconnect = true; ; ) {
    const client = await connect(pool, timeout);
    const query = async <Row>(text: string, values?: unknown[]): Promise<Row[]> =>
      (await within(timeout, lateBy(timeout), client.query(text, values))).rows as Row[];
    let stage: "beginning" | "locking" | "working" | "ended" = "beginning";
    client.on("error", ignoreError);
    try {
      await begin(query, timeout, lock ? Math.min(lockSlice, timeout) : timeout);
      stage = "locking";
      const locked = await lock?.(query);
      stage = "working";
      const result = await work(query, locked as Locked);
      await query("commit");
      stage = "ended";
      return result;
    } catch (error) {
      if (stage === "locking" && (error as { code?: string }).code === lockNotAvailable) {
        await query("rollback");
        stage = "ended";
        if (performance.now() >= deadline)
          throw new Error(`another writer has held the lock for ${timeout} ms`, { cause: error });
      } else {
        // A pool may hand out a connection that a restart has broken. Nothing has been done on it yet.
        if (stage !== "beginning" || !mayReconnect || error instanceof Timeout) throw error;
        mayReconnect = false;
      }
    } finally {
      // Destroying the connection rolls back, also where the server no longer answers.
      client.release(stage !== "ended");
      if (stage === "ended") client.off("error", ignoreError);
    }
  }
}

/**
 * Whatever the server's defaults: see the rows of the writer that held the lock before, commit durably,
 * and do not let a writer that has stalled keep the others out for ever.
 */
async function begin(query: Query, timeout: number, lockTimeout: number): Promise<void> {
  await query(`
    begin isolation level read committed;
    set local lock_timeout = ${lockTimeout};
    set local idle_in_transaction_session_timeout = ${3 * timeout};
    select set_config('synchronous_commit', 'on', true) where current_setting('synchronous_commit') = 'off'`);
}

async function connect(pool: PostgresPool, timeout: number): Promise<PostgresClient> {
  const connecting = pool.connect();
  try {
    return await within(timeout, lateBy(timeout), connecting);
  } catch (error) {
    connecting.then((late) => late.release(), ignoreError);
    // A refused connection to a host with several addresses has its reasons inside.
    throw error instanceof AggregateError ? error.errors[0] : error;
  }
}
