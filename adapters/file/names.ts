import { createHash } from "node:crypto";

const plain = /^[a-z0-9][a-z0-9._-]{0,99}$/;
const reservedOnWindows = /^(con|prn|aux|nul|com\d|lpt\d)(\.|$)/;

/** A different name for every ID, on any file system, also one that ignores case. */
export function fileNameOf(id: string): string {
  if (typeof id !== "string") throw new TypeError("the session's ID must be a string");
  if (plain.test(id) && !reservedOnWindows.test(id)) return `${id}.jsonl`;
  const hint = id
    .slice(0, 60)
    .toLowerCase()
    .replace(/[^a-z0-9]/g, "_");
  // UTF-8 would make all lone surrogates one character.
  return `${hint}~${createHash("sha256").update(id, "utf16le").digest("hex").slice(0, 32)}.jsonl`;
}
