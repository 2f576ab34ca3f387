import type { Pool } from "pg";
import type { Records } from "./records.ts";

/** Whatever the database's default, a change is on its disk before it is acknowledged. */
const durably = "returning set_config('synchronous_commit', 'on', true)";

/** With the keys in byte order, those under a path are a range: "0" follows "/". */
const underPath = "key > $1 || '/' and key < $1 || '0'";

export async function postgresRecords(pool: Pool): Promise<Records> {
  // Asking first lets a role that may not create tables use one that exists.
  const found = await pool.query(
    "select 1 from pg_tables where schemaname = current_schema() and tablename = 'sasy_server'",
  );
  if (found.rowCount === 0) {
    await pool.query(`
      select pg_advisory_xact_lock(hashtext('sasy_server'));
      create table if not exists sasy_server (key text collate "C" primary key, value text not null)`);
  }
  const valuesWhere = async (condition: string, key: string): Promise<string[]> => {
    const { rows } = await pool.query(`select value from sasy_server where ${condition}`, [key]);
    return rows.map(({ value }) => value);
  };
  const changes = async (statement: string, ...values: unknown[]): Promise<boolean> =>
    (await pool.query(`${statement} ${durably}`, values)).rowCount === 1;

  return {
    get: async (key) => (await valuesWhere("key = $1", key))[0],

    swap(key, expected, next) {
      if (expected === undefined) {
        return changes("insert into sasy_server values ($1, $2) on conflict do nothing", key, next);
      }
      return next === undefined
        ? changes("delete from sasy_server where key = $1 and value = $2", key, expected)
        : changes("update sasy_server set value = $3 where key = $1 and value = $2", key, expected, next);
    },

    list: (path) => valuesWhere(underPath, path),

    async clear(path) {
      await changes(`delete from sasy_server where ${underPath}`, path);
    },
  };
}
