// The statements that a command hands to a database.
import type { Effect } from "../effect.ts";
import { absolutePath } from "../paths.ts";
import { type Invocation, inputText, names, Parsed, valued } from "../shell/invocation.ts";

const embedded = names("sqlite3 sqlite duckdb litecli");
const clients =
  names(`psql pgcli mysql mariadb mycli sqlcmd sqlplus usql clickhouse clickhouse-client cockroach cqlsh
  mongo mongosh redis-cli valkey-cli snowsql trino cypher-shell influx`);
/** Tools with a subcommand that takes statements. */
const consoles = names("bq turso wrangler prisma supabase heroku");
const longestStatement = 400;

export function isDatabaseClient(name: string): boolean {
  return clients.has(name) || embedded.has(name);
}

/** Each statement in upper case, without its comments and strings. `file` is "" for a server. */
export function* statementsIn(text: string, file = ""): Iterable<Effect> {
  const statements = text
    .replace(/'[^']*(?:'|$)|--[ \t].*|\/\*[\s\S]*?(?:\*\/|$)/g, (skipped) =>
      skipped[0] === "'" ? "''" : " ",
    )
    .toUpperCase()
    .split(/;|\n\s*GO\b|^[\\.].*$/m)
    .map((statement) => statement.replace(/\s+/g, " ").trim());
  if (statements.includes("ROLLBACK") && !statements.includes("COMMIT")) return;
  const made = new Set<string | undefined>();
  for (const statement of statements) {
    const [, verb, table] =
      /^(CREATE|DROP) (?:TEMP\w* )?TABLE (?:IF EXISTS )?([\w."]+)(?: ?\(| AS |$)/.exec(statement) ?? [];
    if (verb === "CREATE") made.add(table);
    // A table that the text itself made held nothing before.
    if (statement !== "" && !(verb === "DROP" && made.has(table)))
      yield ["Queries", statement.slice(0, longestStatement), file];
  }
}

export function* queries(invocation: Invocation): Iterable<Effect> {
  const { name, args, words } = invocation;
  if (!isDatabaseClient(name) && !consoles.has(name)) return;
  let file = "";
  if (embedded.has(name)) {
    const operands = new Parsed(words, valued("")).operands;
    const database =
      operands.find((operand) => /^\S+$/.test(operand) && /[./:$]/.test(operand)) ?? operands[0];
    if (database === undefined || database === ":memory:") return;
    file = absolutePath(database, invocation);
  }
  const given = args
    .map((arg) => arg.replace(/^(?:--[\w-]+=|-[ceqQ])/, ""))
    .filter((arg) => /[\s(]/.test(arg));
  for (const text of [...given, inputText(invocation) ?? ""]) yield* statementsIn(text, file);
}
