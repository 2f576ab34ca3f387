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

/** Runs `work` in one transaction. No step waits longer than `timeout` milliseconds for the database. */
export async function transaction<Result>(
  pool: PostgresPool,
  timeout: number,
  work: (query: Query) => Promise<Result>,
): Promise<Result> {
  for (let isRetry = false; ; isRetry = true) {
    const client = await connect(pool, timeout);
    const query = async <Row>(text: string, values?: unknown[]): Promise<Row[]> =>
      (await within(timeout, client.query(text, values))).rows as Row[];
    let stage: "beginning" | "working" | "committed" = "beginning";
    client.on("error", ignoreError);
    try {
      await begin(query, timeout);
      stage = "working";
      const result = await work(query);
      await query("commit");
      stage = "committed";
      return result;
    } catch (error) {
      // A pool may hand out a connection that a restart has broken. Nothing has been done on it yet.
      if (stage !== "beginning" || isRetry || error instanceof Timeout) throw error;
    } finally {
      // Destroying the connection rolls back, also where the server no longer answers.
      client.release(stage !== "committed");
      if (stage === "committed") client.off("error", ignoreError);
    }
  }
}

/**
 * Whatever the server's defaults: see the rows of the writer that held the lock before, commit durably,
 * and do not let a writer that has stalled keep the others out for ever.
 */
async function begin(query: Query, timeout: number): Promise<void> {
  await query(`
    begin isolation level read committed;
    set local lock_timeout = ${timeout};
    set local idle_in_transaction_session_timeout = ${3 * timeout};
    select set_config('synchronous_commit', 'on', true) where current_setting('synchronous_commit') = 'off'`);
}

async function connect(pool: PostgresPool, timeout: number): Promise<PostgresClient> {
  const connecting = pool.connect();
  try {
    return await within(timeout, connecting);
  } catch (error) {
    connecting.then((late) => late.release(), ignoreError);
    // A refused connection to a host with several addresses has its reasons inside.
    throw error instanceof AggregateError ? error.errors[0] : error;
  }
}

function within<Result>(timeout: number, promise: Promise<Result>): Promise<Result> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(
      () => reject(new Timeout(`the database did not answer within ${timeout} ms`)),
      timeout,
    );
    promise.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}
