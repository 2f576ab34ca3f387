// A process that keeps 1,200 conversations open, and prints how many allowed each of two rounds of calls.
import { openSession, type Policy } from "../../../runtime/index.ts";
import { fileStore } from "../index.ts";

export async function main(policy: Policy): Promise<void> {
  const store = fileStore(process.argv[2]);
  const sessions = await Promise.all(
    Array.from({ length: 1200 }, (_, at) => openSession(policy, store, `chat-${at}`)),
  );
  for (const _ of [1, 2]) {
    const decisions = await Promise.all(
      sessions.map((session) => session.begin({ tool: "refund", args: { order: "7" } }, [])),
    );
    const outcomes = decisions.map(({ verdict, reasons }) => reasons[0]?.message ?? verdict);
    console.log(outcomes.length, [...new Set(outcomes)].join());
  }
}
