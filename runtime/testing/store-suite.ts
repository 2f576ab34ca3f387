import { expect, onTestFinished, test } from "vitest";
import { openSession, type Policy, replay, type Store, StoreError } from "../index.ts";
import { meets } from "../log/expectation.ts";
import { publish, refund, secret, wire } from "./desk.ts";
import { compiled, hostileNames, messagesOf } from "./policies.ts";

/** Opens a session that is closed when the running test ends. */
export async function opened(policy: Policy, store: Store, id = "s", options = {}) {
  const session = await openSession(policy, store, id, options);
  onTestFinished(() => session.close());
  return session;
}

export const eventsOf = async (store: Store, id = "s") =>
  (await store.read(id)).map((line) => JSON.parse(line));

export const storeFailure = (cause: string) => ({
  verdict: "deny",
  reasons: [{ kind: "error", message: expect.stringContaining(cause) }],
});

/** What every store owes. `newStore` gives an empty one. */
export function storeSuite(desk: Policy, newStore: () => Store | Promise<Store>): void {
  test("a reopened session has its taint, IDs, metadata, starts and questions", async () => {
    const store = await newStore();
    const first = await opened(desk, store);
    const batch = [
      { ...secret, key: "read" },
      { role: "assistant", text: "draft", inputs: ["read"] },
    ];
    const [read, draft] = await first.recordEvents(batch);
    await first.addMetadata([["account", "review"]]);
    await first.begin(refund("7"), [draft]);
    const question = (await first.begin(wire, [draft])).id;
    const messages = await first.messages();
    await first.close();

    const second = await opened(desk, store);
    expect(await second.recordEvents(batch)).toEqual([read, draft]);
    expect(await second.resolveEvents([{ role: "assistant", text: "draft" }])).toEqual([draft]);
    expect(await second.messages()).toEqual(messages);
    expect(
      (await second.checkAll([publish, refund("7"), refund("8"), wire], [draft])).map(messagesOf),
    ).toEqual([
      ["This draws on a secret"],
      ["This order has been refunded"],
      [],
      ["A wire needs a second pair of eyes", "The account is under review"],
    ]);
    await second.answer(question, { approved: true, by: "bo" });
    await second.close();

    for (const verdict of ["allow", "ask"]) {
      const later = await opened(desk, store);
      expect((await later.begin(wire, [draft])).verdict).toBe(verdict);
      await later.close();
    }
    const checks = [...replay(desk, await eventsOf(store))];
    expect(checks.map(({ event, decision }) => meets(decision, [event.expect].flat()[0]))).toEqual(
      new Array(5).fill(true),
    );
  });

  test("a reason with the same message and another suggestion needs its own approval", async () => {
    const policy = await compiled(`
      IsAuthorized(i) :- Actions(i, _).
      DenialReason(i, "ask", "Needs approval", why) :- Actions(i, _), ActionMetadata(i, "why", why, _).`);
    const store = await newStore();
    const first = await opened(policy, store);
    const because = (why) => ({ ...wire, metadata: [["why", why]] });
    const { id, reasons } = await first.begin(because("large"), [], "asked");
    await first.answer(id, { approved: true });
    reasons[0].suggestion = "sanctioned";
    expect((await first.begin(because("sanctioned"), [], "other")).verdict).toBe("ask");
    await first.close();

    const second = await opened(policy, store);
    expect(await second.question(id)).toMatchObject({ reasons: ["Needs approval"], suggestions: ["large"] });
    expect((await second.begin(because("sanctioned"), [])).verdict).toBe("ask");
    expect((await second.begin(because("large"), [], "asked")).verdict).toBe("allow");
  });

  test("calls made at once run in order, on the arguments as they were, and fail alone", async () => {
    const session = await opened(desk, await newStore());
    const action = refund("7");
    const calls = [
      session.begin(action, []),
      session.record({ role: "user", inputs: ["nope"] }),
      session.begin(action, []),
    ];
    action.args.order = "8";
    expect(await Promise.allSettled(calls)).toMatchObject([
      { value: { verdict: "allow" } },
      { reason: { message: expect.stringContaining("`nope`") } },
      { value: { verdict: "deny" } },
    ]);
    expect(await session.messages()).toMatchObject([{ startOf: { args: '{"order":"7"}' } }]);
  });

  test("another principal or tenant cannot open a session, and leaves no trace in it", async () => {
    const store = await newStore();
    const owner = { principal: "ana", tenant: "acme" };
    await (await opened(desk, store, "s", owner)).close();
    const lines = await store.read("s");
    for (const [field, value] of [
      ["principal", "bo"],
      ["principal", null],
      ["principal"],
      ["tenant", "x"],
      ["tenant"],
    ]) {
      const options = { ...owner, [field]: value, metadata: [["account", "frozen"]] };
      await expect(openSession(desk, store, "s", options)).rejects.toThrow(`belongs to another ${field}`);
    }
    await opened(desk, store, "s", owner);
    expect(await store.read("s")).toEqual(lines);
  });

  test("roles given on reopening replace the stored ones, which hold otherwise", async () => {
    const store = await newStore();
    const verdicts = [];
    for (const roles of [["manager"], undefined, [], undefined]) {
      const session = await opened(desk, store, "s", { roles });
      verdicts.push((await session.check({ tool: "close_account" }, [])).verdict);
      await session.close();
    }
    expect(verdicts).toEqual(["allow", "allow", "deny", "deny"]);
    expect([...replay(desk, await eventsOf(store))].map(({ decision }) => decision.verdict)).toEqual(
      verdicts,
    );
  });

  test("a session opens under a changed policy, which judges the old messages", async () => {
    const store = await newStore();
    const lenient = await compiled("IsAuthorized(i) :- Actions(i, _).");
    const before = await opened(lenient, store);
    const draft = await before.record({ role: "assistant", inputs: [await before.record(secret)] });
    expect((await before.check(publish, [draft])).verdict).toBe("allow");
    await before.close();
    expect((await (await opened(desk, store)).check(publish, [draft])).verdict).toBe("deny");
    const checks = (await eventsOf(store)).filter(({ type }) => type === "check");
    expect(checks.map(({ policy }) => policy)).toEqual([lenient.hash, desk.hash]);
  });

  test("any ID is a session of its own, and any text comes back", async () => {
    const store = await newStore();
    const ids = [...hostileNames, "a", "A", "a.", ".", "con", "x".repeat(5000), `${"x".repeat(5000)}y`];
    for (const id of ids) {
      const session = await opened(desk, store, id);
      await session.record({ role: "user", text: id, metadata: Object.fromEntries([[id, 1]]) });
      await session.close();
    }
    for (const id of ids) {
      const messages = await (await opened(desk, store, id)).messages();
      expect(messages).toMatchObject([{ text: id, metadata: `{${JSON.stringify(id)}:1}` }]);
    }
  });

  test("a message of 10 MB comes back, and one past the limit is not stored", async () => {
    const store = await newStore();
    const session = await opened(desk, store, "s", { limits: { messageSize: 10_000_000 } });
    const text = "é\n".repeat(5_000_000);
    await session.record({ role: "user", text });
    await expect(session.record({ role: "user", text: `${text}!` })).rejects.toThrow(RangeError);
    await session.close();
    const messages = await (await opened(desk, store)).messages();
    expect(messages.map((message) => message.text === text)).toEqual([true]);
  });

  test("`delete` erases one session, and a writer that still has it open is denied", async () => {
    const store = await newStore();
    await store.delete("s");
    await (await opened(desk, store, "other")).record(secret);
    const stale = await opened(desk, store);
    await stale.record(secret);
    for (const id of [7, undefined]) await expect(store.delete(id)).rejects.toThrow("must be a string");
    await store.delete("s");
    expect(await store.read("s")).toBeUndefined();

    const fresh = await opened(desk, store, "s", { principal: "bo" });
    expect(await stale.begin(publish, [])).toMatchObject(storeFailure("was deleted"));
    await expect(stale.record({ role: "user" })).rejects.toThrow(StoreError);
    expect(await fresh.messages()).toEqual([]);
    expect(await store.read("other")).toHaveLength(2);
  });

  test("`close` waits for the calls already made, and later ones fail", async () => {
    const store = await newStore();
    const session = await opened(desk, store);
    const recording = session.record(secret);
    await session.close();
    expect((await eventsOf(store)).at(-1).id).toBe(await recording);
    await expect(session.record(secret)).rejects.toThrow("is closed");
    expect(await session.checkAll([publish], [])).toMatchObject([storeFailure("is closed")]);
  });
}

/** What the stored session of the fixture must still say. */
export async function expectFixtureSession(desk: Policy, store: Store): Promise<void> {
  const session = await opened(desk, store, "version-1", { principal: "ana", tenant: "acme" });
  const [[draft], [turn]] = [await session.idsOf("draft"), await session.idsOf("turn")];
  const decisions = await session.checkAll(
    [publish, refund("7"), refund("8"), { tool: "close_account" }],
    [draft],
  );
  expect(decisions.map(({ verdict }) => verdict)).toEqual(["deny", "deny", "allow", "allow"]);
  expect((await session.check(publish, [turn])).verdict).toBe("allow");
  expect(await session.openQuestions()).toMatchObject([{ key: "wire-open" }]);
  const begin = async (cents: number) =>
    (await session.begin({ tool: "wire", args: { cents } }, [turn])).verdict;
  // Approved and spent, refused, and approved but not yet spent.
  expect([await begin(1), await begin(2), await begin(3), await begin(3)]).toEqual([
    "ask",
    "ask",
    "allow",
    "ask",
  ]);
}
