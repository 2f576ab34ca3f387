import { randomUUID } from "node:crypto";
import pg from "pg";
import { onTestFinished } from "vitest";

export const databaseUrl = process.env.DATABASE_URL;

export function poolFor(connectionString: string): pg.Pool {
  const pool = new pg.Pool({ connectionString });
  onTestFinished(() => pool.end());
  return pool;
}

/** A schema in the database of `DATABASE_URL`, dropped when the running test ends. */
export async function emptySchema() {
  const schema = `sasy_test_${randomUUID().replaceAll("-", "")}`;
  const address = new URL(databaseUrl);
  address.searchParams.set("options", `-csearch_path=${schema}`);
  const pool = poolFor(address.href);
  await pool.query(`create schema ${schema}`);
  onTestFinished(() => pool.query(`drop schema ${schema} cascade`));
  return { url: address.href, pool, schema };
}
