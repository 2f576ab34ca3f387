// IDs and lines are stored as JSON text. Its escapes carry NUL and lone surrogates, which neither `text`
// nor `jsonb` can hold, and it keeps the order of keys.
import { createHash } from "node:crypto";
import { StoreError } from "../../runtime/index.ts";
import type { Query } from "./transaction.ts";

export interface SessionRow {
  /** Never used again, so a session that is deleted and started anew is another log. */
  readonly log: string;
  readonly length: number;
}

const linesPerPage = 10_000;

/** In the current schema itself, and not in a later one on the search path, which may be another application's. */
export async function hasTable(query: Query, name = "sasy_events"): Promise<boolean> {
  const found = await query(
    `select from pg_catalog.pg_class join pg_catalog.pg_namespace space on space.oid = relnamespace
     where nspname = current_schema() and relname = $1`,
    [name],
  );
  return found.length > 0;
}

/** The lines that record a signing in. A query uses their index only if it says just this. */
export const isSignIn = `starts_with(line, '{"type":"roles","principal":')`;

export async function createTables(query: Query, onNotice: (notice: string) => void): Promise<void> {
  // Asking first lets a role that may not create tables use those that exist.
  if (await hasTable(query)) return;
  const [hidden] = await query<{ ours: string; theirs: string }>(
    "select current_schema() as ours, relnamespace::regnamespace::text as theirs from pg_catalog.pg_class where oid = to_regclass('sasy_events')",
  );
  if (hidden !== undefined && hidden.ours !== hidden.theirs) {
    onNotice(
      `creating sasy's tables in the schema ${hidden.ours}; to use the sessions in ${hidden.theirs}, put that first on the search path`,
    );
  }
  // `if not exists` alone fails when two replicas start at once.
  await query(`
    select pg_advisory_xact_lock(hashtext('sasy_sessions'));
    create table if not exists sasy_sessions (
      log bigint generated always as identity primary key,
      digest text not null unique,
      id text not null,
      length integer not null default 0
    );
    create table if not exists sasy_events (
      log bigint not null references sasy_sessions on delete cascade,
      position integer not null,
      line text not null,
      primary key (log, position)
    );
    create index if not exists sasy_sign_ins on sasy_events (log, position) where ${isSignIn}`);
}

function sha256(text: string): string {
  return createHash("sha256").update(text).digest("hex");
}

/** An index entry cannot hold an ID of any length. */
function digestOf(id: string): string {
  // The number 7 would name no session, so that deleting it would leave the session "7" in silence.
  if (typeof id !== "string") throw new TypeError("the session's ID must be a string");
  return sha256(JSON.stringify(id));
}

export async function findOrAddSession(query: Query, id: string): Promise<SessionRow> {
  // Looking first spares a wait for the row's writer.
  const found = await findSession(query, id);
  if (found !== undefined) return found;
  const [row] = await query<SessionRow>(
    `insert into sasy_sessions (digest, id) values ($1, $2)
     on conflict (digest) do update set id = excluded.id returning log::text, length`,
    [digestOf(id), JSON.stringify(id)],
  );
  return row as SessionRow;
}

export async function findSession(query: Query, id: string): Promise<SessionRow | undefined> {
  const [row] = await query<SessionRow>("select log::text, length from sasy_sessions where digest = $1", [
    digestOf(id),
  ]);
  return row;
}

/** The last line that a replica knows of. */
export interface Landmark {
  readonly position: number;
  readonly digest: string | null;
}

export const startOfLog: Landmark = { position: 0, digest: null };

export function landmarkOf(position: number, line: string): Landmark {
  return { position, digest: sha256(line) };
}

/**
 * Shuts out every other writer until the transaction ends, and gives the log's length. Throws if the log
 * no longer holds `known`, as after a restore from a backup or a failover to a replica that lagged.
 * From then on the transaction may wait `timeout` for any other lock.
 */
export async function lockSession(
  query: Query,
  log: string,
  known: Landmark,
  timeout: number,
): Promise<number> {
  const [row] = await query<{ length: number; digest: string | null }>(
    `select length, (
       select encode(sha256(convert_to(line, 'UTF8')), 'hex') from sasy_events where log = $1 and position = $2
     ) as digest, set_config('lock_timeout', $3, true)
     from (select length from sasy_sessions where log = $1 for update) as locked`,
    [log, known.position, `${timeout}`],
  );
  if (row === undefined) throw new StoreError("the session was deleted while it was open", { isStale: true });
  if (row.digest !== known.digest) {
    throw new Error(`the database has lost or changed line ${known.position} of the log`);
  }
  return row.length;
}

export async function deleteSession(query: Query, id: string): Promise<void> {
  await query("delete from sasy_sessions where digest = $1", [digestOf(id)]);
}

/** Tells whether it did. With `length`, only if the log has not grown. */
export async function deleteLog(query: Query, log: string, length: number | undefined): Promise<boolean> {
  const rows = await query(
    "delete from sasy_sessions where log = $1 and length = coalesce($2, length) returning log",
    [log, length],
  );
  return rows.length > 0;
}

export async function readLines(query: Query, { log, length }: SessionRow, seen: number): Promise<string[]> {
  const lines: string[] = [];
  for (let from = seen; from < length; from += linesPerPage) {
    const to = Math.min(from + linesPerPage, length);
    const rows = await query<{ line: string }>(
      "select line from sasy_events where log = $1 and position > $2 and position <= $3 order by position",
      [log, from, to],
    );
    if (rows.length !== to - from)
      throw new Error(`some of lines ${from + 1} to ${to} are missing from the log`);
    for (const { line } of rows) lines.push(line);
  }
  return lines;
}

export async function appendLines(
  query: Query,
  { log, length }: SessionRow,
  lines: readonly string[],
): Promise<void> {
  for (let from = 0; from < lines.length; from += linesPerPage) {
    const page = lines.slice(from, from + linesPerPage);
    await query(
      `with grown as (update sasy_sessions set length = $2::integer + $3::integer where log = $1)
       insert into sasy_events (log, position, line)
       select $1, $2 + place, line from unnest(string_to_array($4, chr(10))) with ordinality as page (line, place)`,
      [log, length + from, page.length, page.join("\n")],
    );
  }
}
