// Times whole recorded conversations: opening the session, every record and every check.
import { recordedConversations } from "../workloads/conversations.ts";
import { median } from "./statistics.ts";
import { load, play, stepsOf } from "./subject.ts";

/** The microseconds of one pass over all the conversations, once as many passes have warmed the code. */
export async function timeConversations(passes: number): Promise<number> {
  const open = await load("sasy", "airline");
  const times = Array.from({ length: 2 * passes }, (_, pass) => {
    const conversations = recordedConversations(pass).map(stepsOf);
    // Out of the young generation, or the timed collections would copy the workload.
    for (let count = 0; count < 2; count++) globalThis.gc?.({ type: "minor" });
    const start = performance.now();
    for (const steps of conversations) play(open(), steps);
    return (performance.now() - start) * 1000;
  });
  return median(times.slice(passes));
}
