// A process that has conversations of one principal open, and begins a refund in each when it is told a time.
import pg from "pg";
import { openSession, type Policy } from "../../../runtime/index.ts";
import { fileStore } from "../../file/index.ts";
import { postgresStore } from "../../postgres/index.ts";

export async function main(policy: Policy): Promise<void> {
  const [place, name, count, dieAt] = process.argv.slice(2);
  const pool = place.startsWith("postgres") ? new pg.Pool({ connectionString: place }) : undefined;
  const store = pool ? postgresStore(pool, { timeoutMilliseconds: 100_000 }) : fileStore(place);
  const sessions = await Promise.all(
    Array.from({ length: Number(count) }, (_, at) =>
      openSession(policy, store, `${name}-${at}`, { principal: "ana" }),
    ),
  );
  if (dieAt) dieAfter(dieAt);
  process.on("message", async (at: string) => {
    process.send(await Promise.all(sessions.map((session) => session.begin({ tool: "refund", at }, []))));
  });
  process.send([]);
}

/** Is killed as soon as the server has run the statement that begins so, in a transaction that adds a start. */
function dieAfter(statement: string): void {
  const { query } = pg.Client.prototype;
  const adding = new WeakSet();
  pg.Client.prototype.query = async function (text: string, values: unknown[]) {
    const result = await query.call(this, text, values);
    if (text.startsWith("insert into sasy_starts")) adding.add(this);
    if (adding.has(this) && text.startsWith(statement)) process.kill(process.pid, "SIGKILL");
    return result;
  };
}
