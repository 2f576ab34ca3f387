import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { expect, test } from "vitest";
import { createSession } from "./index.ts";
import { deskSource, publish, refund, secret } from "./testing/desk.ts";
import { compiled } from "./testing/policies.ts";
import { agentsSharingFiles, shapes, tangles } from "./testing/shapes.ts";

const desk = await compiled(deskSource);
// Else the compiler's code would be dropped in the middle of a measurement, and hide as much growth.
setFlagsFromString("--no-flush-bytecode");
setFlagsFromString("--expose-gc");
const collect = runInNewContext("gc");

function bytesKeptBy(run) {
  const used = () => {
    collect();
    const { heapUsed, arrayBuffers } = process.memoryUsage();
    return heapUsed + arrayBuffers;
  };
  used();
  const before = used();
  run();
  return used() - before;
}

// V8 may hold a finished session while it optimises, and let it go during the next measurement.
const weighed = [];

test.each(Object.entries({ ...shapes, ...tangles, agentsSharingFiles }))(
  "a message takes at most 1 KB: %s",
  (_, shape) => {
    const session = createSession(desk);
    const ids = [];
    weighed.push(session, ids);
    session.record(secret);
    const bytes = bytesKeptBy(() => {
      shape((message) => {
        ids.push(session.record({ ...message, key: `${ids.length}` }));
        return ids.at(-1);
      }, 40_000);
      // These fill every table that is built on demand.
      for (const id of ids.slice(-1100)) session.checkAll([publish, refund("1")], [id]);
      session.resolveEvents([{ role: "user", text: "unknown" }]);
      session.idsOf("0");
    });
    expect(bytes / ids.length).toBeGreaterThan(200);
    expect(bytes / ids.length).toBeLessThan(1000);
  },
);

test("a random graph stays correct past the index's cap", () => {
  const session = createSession(desk);
  weighed.push(session);
  const tainted = new Set();
  const expected = [];
  tangles["a random graph"]((message) => {
    const id = session.record(expected.length % 1500 === 1499 ? { ...message, ...secret } : message);
    const isDenied = message.inputs?.some((input) => tainted.has(input));
    if (isDenied || expected.length % 1500 === 1499) tainted.add(id);
    expected.push([id, isDenied ? "deny" : "allow"]);
    return id;
  }, 20_000);
  const sample = expected.filter((_, at) => at % 40 === 0);
  expect(sample.map(([id]) => [id, session.check(publish, [id]).verdict])).toEqual(sample);
  expect(new Set(sample.slice(-100).map(([, verdict]) => verdict)).size).toBe(2);
});

test("nothing is kept for a check", () => {
  const session = createSession(desk);
  const draft = session.record({ role: "assistant", inputs: [session.record(secret)] });
  session.begin(refund("first"), [draft]);
  const bytes = bytesKeptBy(() => {
    for (let order = 0; order < 200_000; order++) {
      session.checkAll([publish, { ...refund(`${order}`), metadata: [["at", `${order}`]] }], [draft]);
    }
  });
  expect(session.has(draft)).toBe(true);
  expect(bytes / 200_000).toBeLessThan(4);
});

test("nothing is kept for a finished session", () => {
  const bytes = bytesKeptBy(() => {
    for (let count = 0; count < 100_000; count++) {
      const session = createSession(desk);
      const draft = session.record({ role: "assistant", inputs: [session.record(secret)] });
      session.begin(refund(`${count}`), [draft]);
      session.check(publish, [draft]);
    }
  });
  expect(bytes / 100_000).toBeLessThan(8);
});
