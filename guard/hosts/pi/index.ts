import { choicesOf } from "../../core/approvals/wording.ts";
import type { Host } from "../../core/host.ts";
import { parseEvent } from "./events.ts";
import { PiHistory } from "./history.ts";
import { installation } from "./installation.ts";
import type { Block } from "./messages.ts";

export const pi: Host = {
  name: "pi",
  title: "pi",
  installation,
  parse: parseEvent,
  history: (graph) => new PiHistory(graph),

  // pi has no prompt of its own. The extension puts the questions, and then proposes the call again.
  prompts: () => false,

  word({ text, approvals }) {
    const questions = approvals
      .filter(({ askable }) => askable)
      .map((approval) => ({ approval: approval.id, kind: approval.kind, ...choicesOf(approval) }));
    return { output: JSON.stringify({ reason: text, questions } satisfies Block) };
  },
};
