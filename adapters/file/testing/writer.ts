// A process that writes to a session until it is killed, and prints each event that was acknowledged.
import { writeSync } from "node:fs";
import { openSession, type Policy } from "../../../runtime/index.ts";
import { fileStore } from "../index.ts";

export async function main(policy: Policy): Promise<void> {
  const [folder, id, round] = process.argv.slice(2);
  const acknowledge = (event: object) => writeSync(1, `${JSON.stringify(event)}\n`);
  writeSync(1, "\n");
  const session = await openSession(policy, fileStore(folder, { onNotice() {} }), id);
  for (let turn = 0; ; turn++) {
    const name = `${round}.${turn}`;
    const tool = turn % 2 === 0 ? "read_secret" : "read_public";
    // A write of many pages is one that a kill can tear.
    const text = name.repeat(turn % 3 === 2 ? 20_000 : 1);
    const ids = await session.recordEvents([
      { role: "tool", key: name, resultOf: { tool } },
      { role: "assistant", key: `${name} reply`, text, inputs: [name] },
    ]);
    acknowledge({ ids });
    const inputs = ids.slice(1);
    acknowledge({
      action: { tool: "publish" },
      inputs,
      decision: await session.check({ tool: "publish" }, inputs),
    });
    const refund = { tool: "refund", args: { order: name } };
    acknowledge({ ids: [(await session.begin(refund, inputs)).id], refund });
  }
}
