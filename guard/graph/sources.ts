// Messages that are computed from nothing. Each is recorded once, and joined to every thread that reads it.
import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { digestOf } from "../digest.ts";
import { foldersUp, realPath } from "../paths.ts";
import type { Entry, Ledger } from "./ledger.ts";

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

export function instructionSource(ledger: Ledger, path: string, content: string): Entry {
  const text = content.replace(/^\uFEFF/, "");
  // The transcript's copy differs from the file in its white space.
  const name = `instructions:${digestOf([realPath(path), text.replace(/[ \t\r\n]/g, "")])}`;
  return ledger.find(name) ?? ledger.add(name, { role: "system", text }, [], { path });
}

/** Nothing if the file is missing or unreadable, since the host then cannot have shown it either. */
export function instructionsOnDisk(ledger: Ledger, path: string): Entry[] {
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    return stats?.isFile() ? [instructionSource(ledger, path, readFileSync(path, "utf8"))] : [];
  } catch {
    return [];
  }
}

/** The files that the host loads at the start of a conversation. Some versions never record them. */
export function startingInstructions(project: string, agentConfig: string): string[] {
  const names = ["CLAUDE.md", "CLAUDE.local.md", join(".claude", "CLAUDE.md")];
  return [
    join(agentConfig, "CLAUDE.md"),
    ...foldersUp(project).flatMap((folder) => names.map((name) => join(folder, name))),
  ];
}
