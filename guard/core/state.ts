import { existsSync } from "node:fs";
import { join } from "node:path";
import { InputError } from "../../frame/errors.ts";
import { readText, writeAtomically } from "../../frame/files.ts";
import { objectOf, parseJson } from "./json.ts";
import { stateFiles } from "./protocol.ts";

/** Covers all that the guard stores: its keys and metadata in sessions, approvals, decisions and the spool. */
const formatVersion = 1;

/** Throws if the state folder is in a format that this release would misread. */
export function requireKnownFormat(home: string): void {
  const file = join(home, stateFiles.format);
  if (!existsSync(file)) return;
  const { version } = objectOf(parseJson(readText(file)));
  if (version === formatVersion) return;
  const found = version === undefined ? "names no format version" : `is in format ${JSON.stringify(version)}`;
  throw new InputError(
    `the guard's state ${found}, and this release reads format ${formatVersion}; upgrade sasy, or move the folder away`,
    { file },
  );
}

export function claimState(home: string): void {
  requireKnownFormat(home);
  const file = join(home, stateFiles.format);
  if (!existsSync(file)) writeAtomically(file, `${JSON.stringify({ version: formatVersion })}\n`);
}
