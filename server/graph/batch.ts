// What the two ways of recording share.
import type { Message, StoredSession } from "../../runtime/index.ts";
import { limits } from "../limits.ts";
import type { Edge } from "../protocol/messages.ts";
import { quote, Refusal } from "../refusal.ts";
import { originIn } from "./events.ts";

export function falseClaim(message: string): Refusal {
  return new Refusal("INVALID_ARGUMENT", message);
}

export function checkBatchSize(messages: number, edges: number): void {
  if (messages <= limits.batchMessages && edges <= limits.batchEdges) return;
  const most = `${limits.batchMessages} messages and ${limits.batchEdges} edges`;
  throw new Refusal("RESOURCE_EXHAUSTED", `one request may hold at most ${most}`);
}

/** The sources of one message's edges, in order. The last input is the proximal one. */
export function sourcesOf(edges: readonly Edge[]): string[] {
  const unnumbered = 2 ** 32;
  const rankOf = ({ messageIndex, proximal }: Edge): number =>
    messageIndex ?? unnumbered + Number(proximal === true);
  return edges.toSorted((a, b) => rankOf(a) - rankOf(b)).map(({ source }) => source);
}

/** `inputs` are IDs of the session, or keys of the batch. */
export type Draft = Message & { readonly key: string; readonly inputs: readonly string[] };

/** Records all or nothing, in any order of the drafts, and returns the IDs by key. */
export async function recordBatch(
  session: StoredSession,
  drafts: readonly Draft[],
): Promise<Map<string, string>> {
  if (drafts.length === 0) return new Map();
  const ordered = inputsFirst(drafts);
  try {
    const ids = await session.recordEvents(ordered);
    return new Map(ordered.map(({ key }, index) => [key, ids[index] as string]));
  } catch (error) {
    throw error instanceof RangeError ? new Refusal("RESOURCE_EXHAUSTED", error.message) : error;
  }
}

/** Keeps the given order where it can. */
function inputsFirst(drafts: readonly Draft[]): Draft[] {
  const unplaced = new Map(drafts.map((draft) => [draft.key, draft]));
  const entered = new Set<Draft>();
  const ordered: Draft[] = [];
  for (const root of unplaced.values()) {
    const path = [{ draft: root, next: 0 }];
    entered.add(root);
    for (let top = path.at(-1); top; top = path.at(-1)) {
      const name = top.draft.inputs[top.next++];
      if (name === undefined) {
        ordered.push(top.draft);
        unplaced.delete(top.draft.key);
        path.pop();
        continue;
      }
      const input = unplaced.get(name);
      if (!input) continue;
      if (entered.has(input))
        throw falseClaim(`the edges form a cycle through ${quote(originIn(name) ?? name)}`);
      entered.add(input);
      path.push({ draft: input, next: 0 });
    }
  }
  return ordered;
}
