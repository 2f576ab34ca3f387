import type { Store, StoredLog } from "../../runtime/index.ts";
import {
  appendLines,
  createTables,
  deleteSession,
  findOrAddSession,
  findSession,
  hasTables,
  lockSession,
  readLines,
} from "./tables.ts";
import { ignoreError, type PostgresPool, type Query, transaction } from "./transaction.ts";

export type { PostgresClient, PostgresPool } from "./transaction.ts";

export interface PostgresStoreOptions {
  /** How long to wait for a connection, a lock or an answer before failing. 10 seconds by default. */
  readonly timeoutMilliseconds?: number | undefined;
}

/** Keeps each session as an append-only log in PostgreSQL, which any number of processes may share. */
export function postgresStore(pool: PostgresPool, options: PostgresStoreOptions = {}): Store {
  const { timeoutMilliseconds = 10_000 } = options;
  if (!Number.isInteger(timeoutMilliseconds) || timeoutMilliseconds < 1 || timeoutMilliseconds > 86_400_000) {
    throw new RangeError("`timeoutMilliseconds` must be a whole number from 1 to 86400000");
  }
  if (pool.listenerCount("error") === 0) pool.on("error", ignoreError);
  const transact = <Result>(work: (query: Query) => Promise<Result>): Promise<Result> =>
    transaction(pool, timeoutMilliseconds, work);

  return {
    async open(id: string): Promise<StoredLog> {
      const { log } = await transact(async (query) => {
        await createTables(query);
        return findOrAddSession(query, id);
      });
      let longest = 0;
      return {
        name: `session ${JSON.stringify(id)}`,
        async update(seen, step) {
          longest = await transact(async (query) => {
            const length = await lockSession(query, log);
            if (length === undefined) throw new Error("the session was deleted while it was open");
            if (length < longest)
              throw new Error(`the database has lost lines ${length + 1} to ${longest} of the log`);
            const lines = step(await readLines(query, { log, length }, seen));
            await appendLines(query, { log, length }, lines);
            return length + lines.length;
          });
        },
        // The pool is the caller's, and no lock outlasts a call.
        close: () => Promise.resolve(),
      };
    },

    read: (id) =>
      transact(async (query) => {
        const session = (await hasTables(query)) ? await findSession(query, id) : undefined;
        return session && readLines(query, session, 0);
      }),

    delete: (id) =>
      transact(async (query) => {
        if (await hasTables(query)) await deleteSession(query, id);
      }),
  };
}
