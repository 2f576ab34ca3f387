import { defineCommand, exitStatus } from "../frame/command.ts";
import { InputError } from "../frame/errors.ts";
import { writeAtomically } from "../frame/files.ts";
import { counted, printJson, warn } from "../frame/output.ts";
import { visibleJson } from "../stdlib/text/visible.ts";

export const exportCommand = defineCommand({
  usage: "export <session>",
  summary: "Write a stored session as a session file",
  options: (parser) =>
    parser
      .positional("session", { type: "string", demandOption: true, describe: "The session's ID" })
      .option("from", {
        type: "string",
        requiresArg: true,
        describe: "A file store's folder, or a postgres:// URL",
        defaultDescription: "$DATABASE_URL",
      })
      .option("output", { alias: "o", type: "string", requiresArg: true, describe: "The file to write" }),
  async run({ session, from = process.env.DATABASE_URL, output, json }) {
    if (!from)
      throw new InputError("name the store: give --from a folder or a postgres:// URL, or set DATABASE_URL");
    const stored = (await readStored(from, session)) ?? [];
    const lines = stored.filter((line) => line !== "");
    if (lines.length === 0) throw new InputError(`the store holds no session \`${session}\``);
    const events = await validated(stored, session);

    if (output === undefined) {
      if (json) printJson({ session, events });
      else for (const event of events) process.stdout.write(`${visibleJson(event, 0)}\n`);
    } else {
      writeAtomically(
        output,
        lines.map((line) => `${line}\n`),
      );
      if (json) printJson({ session, file: output, lines: lines.length });
      else warn(`wrote ${counted(lines.length, "line")} to ${output}`);
    }
    return exitStatus.fine;
  },
});

async function readStored(from: string, session: string): Promise<readonly string[] | undefined> {
  if (!/^postgres(ql)?:/.test(from)) {
    const { fileStore } = await import("../adapters/file/index.ts");
    return fileStore(from, { onNotice: warn }).read(session);
  }
  const { postgresStore } = await import("../adapters/postgres/index.ts");
  const pg = await import("pg").catch(() => {
    throw new InputError("reading from PostgreSQL needs the package `pg`: run `npm install pg`");
  });
  const pool = new pg.default.Pool({ connectionString: from, connectionTimeoutMillis: 10_000 });
  try {
    return await postgresStore(pool).read(session);
  } finally {
    await pool.end();
  }
}

async function validated(lines: readonly string[], session: string): Promise<unknown[]> {
  const { checksIn, SessionFileError } = await import("../runtime/log/checks.ts");
  const damaged = (index: number, problem: string): InputError =>
    new InputError(`session \`${session}\` is damaged at line ${index + 1}: ${problem}`);
  const written = [...lines.entries()].filter(([, line]) => line !== "");
  const events = written.map(([index, line]): unknown => {
    try {
      return JSON.parse(line);
    } catch {
      throw damaged(index, "it is not JSON");
    }
  });
  try {
    for (const _ of checksIn(events));
  } catch (error) {
    throw error instanceof SessionFileError ? damaged(written[error.index]?.[0] ?? 0, error.problem) : error;
  }
  return events;
}
