// Messages that are computed from nothing. Each is recorded once, and joined to every thread that reads it.
import { readFileSync, statSync } from "node:fs";
import { join, resolve } from "node:path";
import { digestOf } from "../digest.ts";
import { expandHome, foldersUp, realPath } from "../paths.ts";
import { detailsOf, type Place } from "./calls.ts";
import type { Entry, Ledger } from "./ledger.ts";

/** The host shows only a part of a larger file, which the transcript then tells. */
const largestAttachment = 64 << 10;

/** The host's notice that a background task has ended. It arrives as a prompt, but no person wrote it. */
export function isNotification(text: string): boolean {
  return text.trimStart().startsWith("<task-notification>");
}

export function promptName(text: string): string {
  return `prompt:${digestOf(text.replace(/^[ \t\r\n]+/, "").replace(/(?<![ \t\r\n])[ \t\r\n]+$/, ""))}`;
}

export function promptSource(ledger: Ledger, text: string): Entry {
  const name = promptName(text);
  return ledger.find(name) ?? ledger.add(name, { role: isNotification(text) ? "agent" : "user", text }, []);
}

/** The transcript's copy differs from the file in its white space. */
function digestOfFile(path: string, text: string): string {
  return digestOf([realPath(path), text.replace(/[ \t\r\n]/g, "")]);
}

export function instructionSource(ledger: Ledger, path: string, content: string): Entry {
  const text = content.replace(/^\uFEFF/, "");
  const name = `instructions:${digestOfFile(path, text)}`;
  return ledger.find(name) ?? ledger.add(name, { role: "system", text }, [], { path });
}

/** A file that the user attached with `@`. It counts as read. */
export function attachedSource(ledger: Ledger, path: string, content: string, place: Place): Entry {
  const args = { file_path: path };
  const text = content.replace(/^\uFEFF/, "");
  const name = `attached:${digestOfFile(path, text)}`;
  return (
    ledger.find(name) ??
    ledger.add(name, { role: "tool", text, resultOf: { tool: "Read", args } }, [], detailsOf(args, place))
  );
}

/** No hook reports an attachment, and the transcript may show it only after the model's first call. */
export function attachmentsOnDisk(ledger: Ledger, prompt: string, place: Place): Entry[] {
  return [...prompt.matchAll(/(?<!\S)@(?:"([^"\n]+)"|(\S*\w))/g)].flatMap(([, quoted, bare = ""]) => {
    const path = resolve(place.cwd, expandHome(quoted ?? bare, place.home));
    const text = textOnDisk(path, largestAttachment);
    return text === undefined || text.includes("\0") ? [] : [attachedSource(ledger, path, text, place)];
  });
}

/** Nothing if the file is missing or unreadable, since the host then cannot have shown it either. */
function textOnDisk(path: string, mostBytes = Number.POSITIVE_INFINITY): string | undefined {
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    return stats?.isFile() && stats.size <= mostBytes ? readFileSync(path, "utf8") : undefined;
  } catch {
    return undefined;
  }
}

export function instructionsOnDisk(ledger: Ledger, path: string): Entry[] {
  const text = textOnDisk(path);
  return text === undefined ? [] : [instructionSource(ledger, path, text)];
}

/** The files that the host loads at the start of a conversation. Some versions never record them. */
export function startingInstructions(project: string, agentConfig: string): string[] {
  const names = ["CLAUDE.md", "CLAUDE.local.md", join(".claude", "CLAUDE.md")];
  return [
    join(agentConfig, "CLAUDE.md"),
    ...foldersUp(project).flatMap((folder) => names.map((name) => join(folder, name))),
  ];
}
