import type { Owner, SharedStep, StartWindows, StoredLog } from "../../runtime/index.ts";
import { digestOf, eraseMatching, type ListedStore, listMatching } from "../stores/listing.ts";
import { Turns } from "../stores/turns.ts";
import { addStarts, createStartsTable, lockOwner, readStarts } from "./starts.ts";
import { type FoundSession, surveyPage } from "./survey.ts";
import {
  appendLines,
  createTables,
  deleteLog,
  deleteSession,
  findOrAddSession,
  findSession,
  hasTable,
  landmarkOf,
  lockSession,
  readLines,
  startOfLog,
} from "./tables.ts";
import {
  ignoreError,
  lateBy,
  lockingTransaction,
  type PostgresPool,
  type Query,
  transaction,
} from "./transaction.ts";

export type { SessionFilter, SessionSummary } from "../stores/listing.ts";
export type { PostgresClient, PostgresPool } from "./transaction.ts";

export interface PostgresStoreOptions {
  /** How long to wait for a connection, a lock or an answer before failing. 10 seconds by default. */
  readonly timeoutMilliseconds?: number | undefined;
  /** Told when new tables hide those of another schema. By default that is a process warning. */
  readonly onNotice?: ((notice: string) => void) | undefined;
}

export type PostgresStore = ListedStore;

/** Those who want one lock queue here, so that only the first of them takes a connection from the pool. */
const turnsOf = new WeakMap<PostgresPool, Turns>();

/** Keeps each session as an append-only log in PostgreSQL, which any number of processes may share. */
export function postgresStore(pool: PostgresPool, options: PostgresStoreOptions = {}): PostgresStore {
  const { timeoutMilliseconds = 10_000, onNotice = warn } = options;
  if (!Number.isInteger(timeoutMilliseconds) || timeoutMilliseconds < 1 || timeoutMilliseconds > 86_400_000) {
    throw new RangeError("`timeoutMilliseconds` must be a whole number from 1 to 86400000");
  }
  if (pool.listenerCount("error") === 0) pool.on("error", ignoreError);
  const transact = <Result>(work: (query: Query) => Promise<Result>): Promise<Result> =>
    transaction(pool, timeoutMilliseconds, work);
  const turns = turnsOf.get(pool) ?? new Turns();
  turnsOf.set(pool, turns);
  const inTurn = <Result>(key: string, work: () => Promise<Result>): Promise<Result> =>
    turns.take(key, timeoutMilliseconds, lateBy(timeoutMilliseconds), work);
  let hasStartsTable = false;

  function logOf(id: string, log: string): StoredLog {
    let known = startOfLog;

    async function update(
      seen: number,
      step: SharedStep,
      shared?: { owner: Owner; windows: StartWindows },
    ): Promise<void> {
      const lock = async (query: Query): Promise<number> => {
        if (shared) await lockOwner(query, shared.owner);
        return lockSession(query, log, known, timeoutMilliseconds);
      };
      known = await lockingTransaction(pool, timeoutMilliseconds, lock, async (query, length) => {
        const unseen = await readLines(query, { log, length }, seen);
        const { lines, starts } = step(
          unseen,
          shared ? await readStarts(query, shared.owner, shared.windows) : [],
        );
        await appendLines(query, { log, length }, lines);
        if (shared) await addStarts(query, log, shared.owner, starts);
        const last = lines.at(-1) ?? unseen.at(-1);
        return last === undefined ? known : landmarkOf(length + lines.length, last);
      });
    }

    return {
      name: `session ${JSON.stringify(id)}`,
      update: (seen, step) =>
        inTurn(`session ${id}`, () => update(seen, (unseen) => ({ lines: step(unseen), starts: [] }))),
      // The session's turn comes first, so that one which is stuck does not hold up the owner's others.
      updateShared: (seen, owner, windows, step) =>
        inTurn(`session ${id}`, () =>
          inTurn(`owner ${digestOf(owner)}`, async () => {
            if (!hasStartsTable) await transact(createStartsTable);
            hasStartsTable = true;
            await update(seen, step, { owner, windows });
          }),
        ),
      // The pool is the caller's, and no lock outlasts a call.
      close: () => Promise.resolve(),
    };
  }

  async function* sessions(): AsyncGenerator<FoundSession> {
    for (let after: string | undefined = "0"; after !== undefined; ) {
      const from: string = after;
      const page = await transact((query) => surveyPage(query, from));
      yield* page;
      after = page.at(-1)?.log;
    }
  }

  return {
    async open(id: string): Promise<StoredLog> {
      const { log } = await transact(async (query) => {
        await createTables(query, onNotice);
        return findOrAddSession(query, id);
      });
      return logOf(id, log);
    },

    read: (id) =>
      transact(async (query) => {
        const session = (await hasTable(query)) ? await findSession(query, id) : undefined;
        return session && readLines(query, session, 0);
      }),

    delete: (id) =>
      inTurn(`session ${id}`, () =>
        transact(async (query) => {
          if (await hasTable(query)) await deleteSession(query, id);
        }),
      ),

    list: (filter = {}) => listMatching(filter, sessions),

    erase: (filter) =>
      eraseMatching(filter, sessions, ({ log, length }, onlyIfUnchanged) =>
        transact((query) => deleteLog(query, log, onlyIfUnchanged ? length : undefined)),
      ),
  };
}

function warn(notice: string): void {
  process.emitWarning(notice, "SasyWarning");
}
