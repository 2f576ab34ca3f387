import { writeFileSync } from "node:fs";
import { expect, test } from "vitest";
import { fileStore } from "../adapters/file/index.ts";
import { project } from "../cli/testing/project.ts";
import { createSession, openSession } from "./index.ts";
import { deskSource } from "./testing/desk.ts";
import { compiled } from "./testing/policies.ts";
import { shapes, tangles } from "./testing/shapes.ts";
import { startCounting } from "./testing/work.ts";

const desk = await compiled(deskSource);
const workOf = await startCounting();

/** A history that every reply lists in full, so that the inputs written grow with the square of `count`. */
function speltOut(record, count) {
  const history = [];
  while (history.length < count / 20) {
    history.push(record({ role: "user", text: `${history.length}` }));
    history.push(record({ role: "assistant", inputs: history }));
  }
}

/** Equal in all but a character that the quick hash does not sample, and with no input to tell them apart. */
function nearTwins(record, count) {
  for (let at = 0; at < count; at++)
    record({ role: "user", text: `.${String.fromCharCode(at)}${".".repeat(30)}` });
}

test.each(Object.entries({ ...shapes, ...tangles, speltOut, nearTwins }))(
  "recording costs the same for each message and input written, however long the session: %s",
  async (_, shape) => {
    const costAt = async (count) => {
      const session = createSession(desk);
      let written = 0;
      const record = (message) => {
        written += 1 + (message.inputs?.length ?? 0);
        return session.record(message);
      };
      return (await workOf(() => shape(record, count))) / written;
    };
    const [short, long] = [await costAt(4000), await costAt(40_000)];
    expect(short).toBeGreaterThan(5);
    expect(long / short).toBeLessThan(1.5);
  },
);

test("opening a stored session of 100,000 messages costs about ten times one of 10,000", async () => {
  const store = fileStore(project().folder);
  const costAt = async (count) => {
    const lines = [];
    const session = createSession(desk, { onEvent: (event) => lines.push(`${JSON.stringify(event)}\n`) });
    let last = "";
    shapes["a conversation with user turns and parallel calls"]((message) => {
      last = session.record(message);
      return last;
    }, count);
    writeFileSync(store.pathOf(`${count}`), lines.join(""));
    return workOf(async () => {
      const stored = await openSession(desk, store, `${count}`);
      // The first record catches up on whatever opening put off.
      expect(await stored.has(await stored.record({ role: "assistant", inputs: [last] }))).toBe(true);
      await stored.close();
    });
  };
  const ratio = (await costAt(100_000)) / (await costAt(10_000));
  expect(ratio).toBeGreaterThan(9);
  // The index's tries are one level deeper.
  expect(ratio).toBeLessThan(13);
});
