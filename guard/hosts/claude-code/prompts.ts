// What reaches the model with a prompt: attached files, instruction files, and the answers of background tasks.
import { join, resolve } from "node:path";
import type { Folders } from "../../core/functors/toolset.ts";
import type { Agents } from "../../core/graph/agents.ts";
import type { Entry, Ledger } from "../../core/graph/ledger.ts";
import { attachedSource, textOnDisk } from "../../core/graph/sources.ts";
import type { Feed } from "../../core/graph/thread.ts";
import { expandHome, foldersUp } from "../../core/paths.ts";

/** The host shows only a part of a larger file, which the transcript then tells. */
const largestAttachment = 64 << 10;

/** The host's notice that a background task has ended. It arrives as a prompt, but no person wrote it. */
export function isNotification(text: string): boolean {
  return text.trimStart().startsWith("<task-notification>");
}

/** Delivers the answers that a background task's notification announces. */
export function deliverAnnounced(notification: string, agents: Agents, feed: Feed): void {
  const named = (tag: string): string[] =>
    [...notification.matchAll(new RegExp(`<${tag}>([^<]+)</${tag}>`, "g"))].map(([, name = ""]) => name);
  agents.deliverAll(named("task-id"), named("tool-use-id"), feed);
}

/** A file that the user attached with `@`. */
export function attachedFile(ledger: Ledger, path: string, text: string, place: Folders): Entry {
  return attachedSource(ledger, path, text, { tool: "Read", args: { file_path: path } }, place);
}

/** No hook reports an attachment, and the transcript may show it only after the model's first call. */
export function attachmentsOnDisk(ledger: Ledger, prompt: string, place: Folders): Entry[] {
  return [...prompt.matchAll(/(?<!\S)@(?:"([^"\n]+)"|(\S*\w))/g)].flatMap(([, quoted, bare = ""]) => {
    const path = resolve(place.cwd, expandHome(quoted ?? bare, place.home));
    const text = textOnDisk(path, largestAttachment);
    return text === undefined || text.includes("\0") ? [] : [attachedFile(ledger, path, text, place)];
  });
}

/** The files that the host loads at the start of a conversation. Some versions never record them. */
export function startingInstructions(project: string, agentConfig: string): string[] {
  const names = ["CLAUDE.md", "CLAUDE.local.md", join(".claude", "CLAUDE.md")];
  return [
    join(agentConfig, "CLAUDE.md"),
    ...foldersUp(project).flatMap((folder) => names.map((name) => join(folder, name))),
  ];
}
