// What is listed is read from the lines, so it is right for sessions that any release has written.
import { ownerIn, parsedLine, type SessionSummary, writtenAt } from "../stores/listing.ts";
import { hasTable, isSignIn, type SessionRow } from "./tables.ts";
import type { Query } from "./transaction.ts";

export interface FoundSession extends SessionRow {
  readonly summary: SessionSummary;
}

interface Row extends SessionRow {
  readonly id: string;
  readonly owner: string | null;
  readonly last: string | null;
}

const sessionsPerPage = 200;

/** The next sessions after the log `after`. */
export async function surveyPage(query: Query, after: string): Promise<FoundSession[]> {
  if (!(await hasTable(query))) return [];
  const rows = await query<Row>(
    `select page.log::text, id, length,
       coalesce(
         (select line from sasy_events where log = page.log and ${isSignIn} order by position desc limit 1),
         (select line from sasy_events where log = page.log and position = 1)
       ) as owner,
       (select line from sasy_events where log = page.log and position = page.length) as last
     from (select * from sasy_sessions where log > $1 and length > 0 order by log limit ${sessionsPerPage}) as page
     order by page.log`,
    [after],
  );
  return rows.map(({ log, id, length, owner, last }) => {
    const { principal = null, tenant } = ownerIn(parsedLine(owner));
    // A session whose age cannot be read is not erased for it.
    return {
      log,
      length,
      summary: { id: JSON.parse(id), principal, tenant, updated: writtenAt(parsedLine(last)) ?? new Date() },
    };
  });
}
