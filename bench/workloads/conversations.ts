import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { toolArgs } from "../../compiler/interpreter/check-facts.ts";
import type { SessionEvent } from "../../runtime/index.ts";
import { conformanceFolder } from "../../testing/paths.ts";
import { received } from "./workload.ts";

/** White space that spells `pass`, and changes the meaning of neither prose nor JSON. */
function signature(pass: number): string {
  return pass.toString(2).replaceAll("0", " ").replaceAll("1", "\t");
}

/**
 * The conversations that real agents had in the tau2-bench airline domain, each as its lines. Texts and the
 * arguments of checks differ from one `pass` to the next, so that no cache has met them. Arguments are JSON
 * text, as the models wrote them.
 */
export function recordedConversations(pass: number): SessionEvent[][] {
  const folder = join(conformanceFolder, "policies", "airline");
  const lines = readdirSync(folder)
    .filter((name) => name.endsWith(".jsonl"))
    .sort()
    .flatMap((name) => readFileSync(join(folder, name), "utf8").trimEnd().split("\n"));
  const conversations: SessionEvent[][] = [];
  for (const line of lines) {
    const read = JSON.parse(line);
    if (read.text) read.text += signature(pass);
    if (read.action) read.action.args.pass = pass;
    for (const call of [read.action, read.resultOf, read.failureOf, ...(read.toolCalls ?? [])]) {
      if (call) call.args = toolArgs(call.args);
    }
    const event: SessionEvent = received(read);
    if (event.type === "session") conversations.push([]);
    conversations.at(-1)?.push(event);
  }
  return conversations;
}
