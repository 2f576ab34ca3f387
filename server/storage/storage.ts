import { join, resolve } from "node:path";
import { fileStore } from "../../adapters/file/index.ts";
import { postgresStore } from "../../adapters/postgres/index.ts";
import { causeOf, InputError } from "../../frame/errors.ts";
import { warn } from "../../frame/output.ts";
import type { Store } from "../../runtime/index.ts";
import { folderRecords } from "./folder-records.ts";
import { postgresRecords } from "./postgres-records.ts";
import type { Records } from "./records.ts";

export interface StorageOptions {
  readonly state: string;
  readonly database?: string | undefined;
}

export interface Storage {
  readonly sessions: Store;
  readonly records: Records;
  /** Whether another server may change a session while this one has it open. */
  readonly isShared: boolean;
  close(): Promise<void>;
}

const databaseMilliseconds = 10_000;

export async function openStorage({ state, database }: StorageOptions): Promise<Storage> {
  if (database !== undefined) return openDatabase(database);
  const sessions = fileStore(join(state, "sessions"), { onNotice: warn });
  return { sessions, records: folderRecords(resolve(state)), isShared: false, close: async () => {} };
}

async function openDatabase(url: string): Promise<Storage> {
  if (!/^postgres(ql)?:/.test(url)) throw new InputError("--database takes a postgres:// URL");
  const pg = await import("pg").catch(() => {
    throw new InputError("--database needs the package `pg`: run `npm install pg`");
  });
  const pool = new pg.default.Pool({
    connectionString: url,
    connectionTimeoutMillis: databaseMilliseconds,
    query_timeout: databaseMilliseconds,
  });
  const sessions = postgresStore(pool, { timeoutMilliseconds: databaseMilliseconds });
  try {
    return { sessions, records: await postgresRecords(pool), isShared: true, close: () => pool.end() };
  } catch (error) {
    await pool.end();
    // A host with several addresses has a reason for each.
    const cause = error instanceof AggregateError ? error.errors[0] : error;
    throw new InputError(`cannot use the database: ${causeOf(cause)}`);
  }
}
