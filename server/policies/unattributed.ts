import { warn } from "../../frame/output.ts";
import type { Event } from "../protocol/messages.ts";
import { quote } from "../refusal.ts";
import type { HostedPolicy } from "./policies.ts";

const marker = /provenance": ?"unattributed external input"/;
const ancestry = ["CurrentDepends", "ReachableFrom", "DependsOn", "Edge", "ToolResultField"];
const told = new WeakSet<HostedPolicy>();

/** The SDK drops an ancestry that it cannot prove, without a word, and a rule that denies on a source then misses. */
export function warnOfUnreadMarker(
  hosted: HostedPolicy | undefined,
  session: string,
  events: readonly Event[],
): void {
  if (!hosted || told.has(hosted)) return;
  const reads = Object.keys(hosted.uses.reads);
  const isBlind =
    reads.some((name) => ancestry.includes(name)) && !reads.some((name) => name.includes("Unattributed"));
  if (!isBlind || !events.some(({ text }) => marker.test(text ?? ""))) return;
  told.add(hosted);
  warn(
    `sasy: warning: session ${quote(session)} was given a message whose ancestry is unknown, as after an edit or from ` +
      "another session, and no rule of its policy reads `DependsOnUnattributedInput()`. Deny on that too, and give " +
      "all requests of one conversation the same session ID",
  );
}
