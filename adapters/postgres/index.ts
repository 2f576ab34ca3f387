import type { Store, StoredLog } from "../../runtime/index.ts";
import {
  appendLines,
  createTables,
  deleteSession,
  findOrAddSession,
  findSession,
  hasTables,
  landmarkOf,
  lockSession,
  readLines,
  startOfLog,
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
      let known = startOfLog;
      return {
        name: `session ${JSON.stringify(id)}`,
        async update(seen, step) {
          known = await transact(async (query) => {
            const session = { log, length: await lockSession(query, log, known) };
            const unseen = await readLines(query, session, seen);
            const lines = step(unseen);
            await appendLines(query, session, lines);
            const last = lines.at(-1) ?? unseen.at(-1);
            return last === undefined ? known : landmarkOf(session.length + lines.length, last);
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
