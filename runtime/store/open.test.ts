import { expect, test } from "vitest";
import { openSession, StoreError } from "../index.ts";
import { deskSource, publish, refund, secret, wire } from "../testing/desk.ts";
import { compiled } from "../testing/policies.ts";
import { eventsOf, storeFailure } from "../testing/store-suite.ts";

const desk = await compiled(deskSource);

/** One shared log in memory. `fault` makes the next write fail before or after its lines are kept. */
function scriptedStore() {
  const store = {
    lines: [],
    writes: 0,
    fault: undefined,
    flush: async () => {},
    read: async () => store.lines,
    open: async () => ({
      name: "log",
      close: async () => {},
      async update(seen, step) {
        const { fault } = store;
        store.fault = undefined;
        const lines = step(store.lines.slice(seen));
        if (fault !== "lost") store.lines.push(...lines);
        if (fault) throw new Error("the disk failed");
        store.writes++;
        await store.flush();
      },
    }),
  };
  return store;
}

test("a call resolves only once its event is durable, and calls that wait share a write", async () => {
  const store = scriptedStore();
  const session = await openSession(desk, store, "s");
  let finish = () => {};
  store.flush = () => new Promise((resolve) => (finish = resolve));
  const settled = [];
  const calls = [session.record(secret), session.begin(publish, [])].map(async (call) =>
    settled.push(await call),
  );
  await new Promise(setImmediate);
  expect([store.lines.length, store.writes, settled]).toEqual([4, 2, []]);
  finish();
  await Promise.all(calls);
  expect(settled).toHaveLength(2);
});

test.each([
  ["lost", "allow"],
  ["kept", "deny"],
])("a start that was %s in a failed write is denied, and the log then decides", async (fault, next) => {
  const store = scriptedStore();
  const session = await openSession(desk, store, "s");
  const read = await session.record(secret);
  store.fault = fault;
  expect(await session.begin(refund("7"), [read])).toMatchObject(storeFailure("the disk failed"));
  expect((await session.begin(refund("7"), [read])).verdict).toBe(next);
});

test.each(["lost", "kept"])("a record that was %s in a failed write can be made again", async (fault) => {
  const store = scriptedStore();
  const session = await openSession(desk, store, "s");
  store.fault = fault;
  await expect(session.record(secret)).rejects.toThrow(StoreError);
  const id = await session.record(secret);
  expect(await eventsOf(store)).toMatchObject([{ type: "session" }, { type: "message", id }]);
});

test("writers of one log decide under their own roles, and spend an approval once", async () => {
  const store = scriptedStore();
  const manager = await openSession(desk, store, "s", { roles: ["manager"] });
  const clerk = await openSession(desk, store, "s", { roles: [] });
  const verdicts = [];
  for (const session of [manager, clerk, manager, clerk]) {
    verdicts.push((await session.check({ tool: "close_account" }, [])).verdict);
  }
  await manager.answer((await clerk.begin(wire, [])).id, { approved: true });
  for (const session of [clerk, manager]) verdicts.push((await session.begin(wire, [])).verdict);
  expect(verdicts).toEqual(["allow", "deny", "allow", "deny", "allow", "ask"]);
});

test("a damaged line from another writer denies every later check", async () => {
  const store = scriptedStore();
  const session = await openSession(desk, store, "s");
  store.lines.push('{"type":"session"}');
  for (let round = 0; round < 2; round++) {
    expect(await session.check(publish, [])).toMatchObject(
      storeFailure("log:2: a second session starts here"),
    );
  }
});

test("a bad ID, option or policy fails before anything is stored", async () => {
  const store = scriptedStore();
  await expect(openSession(desk, store, "")).rejects.toThrow("ID is empty");
  await expect(openSession(desk, store, 7)).rejects.toThrow("must be a string");
  await expect(openSession(desk, store, "s", { tennant: "a" })).rejects.toThrow("unknown field `tennant`");
  await expect(openSession({ ...desk, functors: ["f"] }, store, "s")).rejects.toThrow("functor `f`");
  expect(store.lines).toEqual([]);
});
