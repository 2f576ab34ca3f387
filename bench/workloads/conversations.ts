import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import type { SessionEvent } from "../../runtime/index.ts";
import { conformanceFolder } from "../../testing/paths.ts";

/** The conversations that real agents had in the tau2-bench airline domain, each as its lines. */
export function recordedConversations(): SessionEvent[][] {
  const folder = join(conformanceFolder, "policies", "airline");
  const lines = readdirSync(folder)
    .filter((name) => name.endsWith(".jsonl"))
    .sort()
    .flatMap((name) => readFileSync(join(folder, name), "utf8").trimEnd().split("\n"));
  const conversations: SessionEvent[][] = [];
  for (const line of lines) {
    const event: SessionEvent = JSON.parse(line);
    if (event.type === "session") conversations.push([]);
    conversations.at(-1)?.push(event);
  }
  return conversations;
}
