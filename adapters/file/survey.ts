// Reads session files without taking them from their writers.
import { createReadStream, type Stats } from "node:fs";
import { open, stat } from "node:fs/promises";
import { linesInStream } from "../../platform/lines.ts";
import type { Owner } from "../../runtime/index.ts";
import { ownerIn, parsedLine, writtenAt } from "../stores/listing.ts";
import { unlessMissing } from "./disk.ts";
import { Cursor } from "./reader.ts";

export async function readLines(
  path: string,
  onNotice: (notice: string) => void,
): Promise<string[] | undefined> {
  const file = await open(path).catch(unlessMissing);
  if (file === undefined) return undefined;
  try {
    const { size } = await file.stat();
    const cursor = new Cursor(path);
    const pages: string[][] = [];
    while (cursor.offset < size && pages.at(-1)?.length !== 0) pages.push(cursor.read(file.fd, size));
    if (cursor.offset < size)
      onNotice(`${path}:${cursor.lines + 1}: left out a torn write at the end of the file`);
    return pages.flat();
  } finally {
    await file.close();
  }
}

export interface Survey {
  /** The `name` on its first line. */
  readonly name: string | undefined;
  /** The first, and then one for each signing in. */
  readonly owners: readonly Owner[];
  readonly updated: Date;
  readonly stats: Stats;
}

/** Nothing, unless the file begins as a session. Damage further down does not keep it from being erased. */
export async function survey(path: string): Promise<Survey | undefined> {
  const stats = await stat(path).catch(unlessMissing);
  if (!stats?.isFile()) return undefined;
  const input = createReadStream(path);
  const owners: Owner[] = [];
  let name: string | undefined;
  let last = "";
  try {
    for await (const { bytes } of linesInStream(input, { endsAtReturn: true })) {
      const line = bytes.toString().trim();
      if (line === "") continue;
      last = line;
      if (owners.length > 0 && !line.includes('"principal"')) continue;
      const fields = parsedLine(line);
      if (owners.length === 0 && fields.type !== "session") return undefined;
      name ??= fields.name;
      if (owners.length === 0 || (fields.type === "roles" && fields.principal !== undefined))
        owners.push(ownerIn(fields));
    }
  } catch (error) {
    return unlessMissing(error as NodeJS.ErrnoException);
  } finally {
    input.destroy();
  }
  return owners.length === 0
    ? undefined
    : { name, owners, updated: writtenAt(parsedLine(last)) ?? stats.mtime, stats };
}
