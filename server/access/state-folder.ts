import { randomUUID } from "node:crypto";
import { chmodSync, existsSync, linkSync, mkdirSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { readUtf8 } from "../../frame/files.ts";

/** A folder that holds other things already keeps its permissions. Each file of ours has its own. */
export function prepareStateFolder(folder: string): void {
  mkdirSync(folder, { recursive: true, mode: 0o700 });
  if (readdirSync(folder).length > 0) return;
  chmodSync(folder, 0o700);
  writeFileSync(join(folder, ".gitignore"), "*\n", { mode: 0o600 });
}

/** Servers that start together all get the text of the first to finish. */
export async function readOrCreate(file: string, create: () => string | Promise<string>): Promise<string> {
  if (!existsSync(file)) {
    const draft = `${file}.${randomUUID()}`;
    writeFileSync(draft, await create(), { mode: 0o600, flush: true });
    try {
      linkSync(draft, file);
    } catch (error) {
      if (!existsSync(file)) throw error;
    } finally {
      rmSync(draft);
    }
  }
  return readUtf8(file);
}
