import { afterEach, expect, test, vi } from "vitest";
import { openSession, replay } from "../../../runtime/index.ts";
import { deskSource, publish, refund, secret, threeADay } from "../../../runtime/testing/desk.ts";
import { compiled, hostileNames, messagesOf } from "../../../runtime/testing/policies.ts";
import { eventsOf, opened, storeFailure } from "../../../runtime/testing/store-suite.ts";
import { createMonitor } from "../../core/public.ts";
import type { ListedStore } from "../listing.ts";

const desk = await compiled(deskSource);
const limited = await compiled(threeADay);
const capped = await compiled(`IsAuthorized(i) :- Actions(i, _).
  // @deny_message: Over {limit}
  Unauthorized(i) :- Actions(i, $CallTool("pay", args)), PolicyMetadata("limit", limit, _), args.amount > to_number(limit).`);
const judging = await compiled(`IsAuthorized(i) :- Actions(i, _).
  Unauthorized(i) :- Actions(i, _), CurrentDepends(id), SentMessage(id, m), @llm_check_fn("Hostile?", m.contents) = 1.`);

const ana = { principal: "ana" };
const pay = (amount: number) => ({ tool: "pay", args: { amount } });

async function listed(store: ListedStore, filter?: object) {
  const found = [];
  for await (const session of store.list(filter)) found.push(session);
  return found.sort((a, b) => (a.id < b.id ? -1 : 1));
}

const idsIn = async (store: ListedStore, filter?: object) =>
  (await listed(store, filter)).map(({ id }) => id);

async function expectReplays(policy, store, id: string, options = {}) {
  const checks = [...replay(policy, await eventsOf(store, id), options)];
  expect(checks.length).toBeGreaterThan(0);
  expect(checks.map(({ decision }) => decision.verdict)).toEqual(
    checks.map(({ event }) => event.expect.verdict),
  );
}

/** What both of our stores owe, beyond `storeSuite`. `newStore` gives an empty one. */
export function productionSuite(newStore: () => ListedStore | Promise<ListedStore>): void {
  afterEach(() => vi.useRealTimers());

  test("racing conversations run three refunds, the window slides, and each log replays", async () => {
    const store = await newStore();
    const ids = Array.from({ length: 10 }, (_, at) => `chat-${at}`);
    const chats = await Promise.all(ids.map((id) => opened(limited, store, id, ana)));
    const race = async (at: string) => {
      const decisions = await Promise.all(
        chats.flatMap((chat) => [1, 2].map(() => chat.begin({ ...refund("7"), at }, []))),
      );
      expect(decisions.flatMap(({ reasons }) => reasons).filter(({ kind }) => kind !== "block")).toEqual([]);
      return decisions.filter(({ verdict }) => verdict === "allow").length;
    };
    expect([
      await race("2026-12-01T09:00:00Z"),
      await race("2026-12-02T08:59:59Z"),
      await race("2026-12-02T09:00:00Z"),
    ]).toEqual([3, 0, 3]);
    for (const owner of [{ principal: "bo" }, { ...ana, tenant: "acme" }]) {
      const other = await opened(limited, store, JSON.stringify(owner), owner);
      expect((await other.begin({ ...refund("7"), at: "2026-12-02T09:00:00Z" }, [])).verdict).toBe("allow");
    }
    for (const id of ids) await expectReplays(limited, store, id);
  });

  test("only a call that a shared limit is about takes the owner's lock, and calls keep their order", async () => {
    const store = await newStore();
    const log = await store.open("s");
    const shared = vi.spyOn(log, "updateShared");
    const session = await opened(limited, { ...store, open: async () => log });
    await session.begin({ tool: "search" }, []);
    expect(shared).not.toHaveBeenCalled();
    const [{ id }, messages] = await Promise.all([session.begin(refund("7"), []), session.messages(1)]);
    expect(messages).toMatchObject([{ id }]);
    expect(shared).toHaveBeenCalledOnce();
  });

  test("a store that cannot share starts denies only what needs them", async () => {
    const store = await newStore();
    const log = await store.open("s");
    const plain = { name: log.name, update: log.update.bind(log), close: log.close.bind(log) };
    const session = await opened(limited, { ...store, open: async () => plain });
    expect(await session.begin(refund("7"), [])).toMatchObject(storeFailure("cannot share starts"));
    expect((await session.begin({ tool: "search" }, [])).verdict).toBe("allow");
  });

  test("when shared starts cannot be fetched, only a check whose own policy needs them is denied", async () => {
    const store = await newStore();
    const log = await store.open("s");
    vi.spyOn(log, "updateShared").mockRejectedValue(new Error("permission denied"));
    const session = await opened(limited, { ...store, open: async () => log });
    const calls = [session.begin(refund("7"), []), session.begin({ tool: "search" }, [])];
    expect(await Promise.all(calls)).toMatchObject([storeFailure("permission denied"), { verdict: "allow" }]);
    await session.update({ policy: desk, candidate: limited });
    expect(await session.begin(refund("7"), [])).toMatchObject({
      verdict: "allow",
      candidate: { verdict: "deny" },
    });
  });

  test("a setting replaces the stored value, where metadata would add to it", async () => {
    const store = await newStore();
    const onWarning = vi.fn();
    const reasonsUnder = async (options: object) => {
      const session = await openSession(capped, store, "s", { ...options, onWarning });
      const decisions = [await session.check(pay(300), []), await session.check(pay(600), [])];
      await session.close();
      return decisions.map(messagesOf);
    };
    expect(await reasonsUnder({ metadata: [["limit", "100"]] })).toEqual([["Over 100"], ["Over 100"]]);
    expect(await reasonsUnder({ metadata: [["limit", "500"]] })).toEqual([
      ["Over 100"],
      ["Over 100", "Over 500"],
    ]);
    expect(onWarning.mock.calls).toEqual([[expect.stringContaining("give it in `settings`")]]);
    expect(await reasonsUnder({ settings: { limit: 500 } })).toEqual([[], ["Over 500"]]);
    expect(await reasonsUnder({})).toEqual([[], ["Over 500"]]);
    expect(await reasonsUnder({ settings: { limit: [] } })).toEqual([[], []]);
    await expectReplays(capped, store, "s");
  });

  test("a guest who signs in keeps their taint, and the session is then only theirs", async () => {
    const store = await newStore();
    const guest = await opened(desk, store, "s", { principal: "guest", roles: ["manager"] });
    const draft = await guest.record({ role: "assistant", inputs: [await guest.record(secret)] });
    await guest.signIn({ principal: "ana", tenant: "acme" });
    expect((await guest.check({ tool: "close_account" }, [])).verdict).toBe("deny");
    await expect(guest.signIn({ principal: "ana", tenant: "other" })).rejects.toThrow("cannot move");
    await guest.close();

    await expect(openSession(desk, store, "s", { principal: "guest" })).rejects.toThrow("another principal");
    const signedIn = await opened(desk, store, "s", { ...ana, tenant: "acme" });
    expect(messagesOf(await signedIn.check(publish, [draft]))).toEqual(["This draws on a secret"]);
    expect(await listed(store)).toMatchObject([{ id: "s", principal: "ana", tenant: "acme" }]);
    await expectReplays(desk, store, "s");
  });

  test("a session with no principal is claimed by the first that is named", async () => {
    const store = await newStore();
    await (await opened(desk, store, "s", { principal: null })).close();
    await expect(openSession(desk, store, "s")).rejects.toThrow("another principal");
    await (await opened(desk, store, "s", ana)).close();
    for (const principal of ["bo", null])
      await expect(openSession(desk, store, "s", { principal })).rejects.toThrow("another principal");
  });

  test("a check that waits holds up nothing but `close`, and its answer outlives the process", async () => {
    const store = await newStore();
    let answer: (value: number) => void;
    const answering = new Promise((resolve) => {
      answer = resolve;
    });
    const asked = [];
    const functors = { llm_check_fn: async (_: string, text: string) => asked.push(text) && answering };
    const first = await opened(judging, store, "s", { functors });
    const draft = await first.record({ role: "assistant", inputs: [await first.record(secret)] });
    const waiting = first.begin(publish, [draft]);
    expect((await first.begin(publish, [])).verdict).toBe("allow");
    const closing = first.close();
    answer(1);
    expect((await waiting).reasons).toMatchObject([{ kind: "block" }]);
    await closing;

    const second = await opened(judging, store, "s", { functors });
    expect((await second.check(publish, [draft])).reasons).toMatchObject([{ kind: "block" }]);
    await expectReplays(judging, store, "s", { functors });
    expect(asked).toEqual(["hush"]);
  });

  test("sessions are listed and erased by principal, tenant and age", async () => {
    const store = await newStore();
    expect(await listed(store)).toEqual([]);
    vi.useFakeTimers({ toFake: ["Date"] });
    const write = async (id: string, day: string, identity: object, at?: string) => {
      vi.setSystemTime(day);
      const session = await openSession(desk, store, id, identity);
      await session.check({ ...publish, at }, []);
      await session.close();
    };
    await write("a", "2026-01-01", ana, "2030-01-01");
    await write("b", "2026-01-01", ana);
    await write("b", "2026-03-01", ana, "2020-01-01");
    await write("c", "2026-02-01", { principal: "bo", tenant: "acme" });
    await write("d", "2026-02-01", { principal: null });

    expect((await listed(store))[1]).toEqual({
      id: "b",
      principal: "ana",
      tenant: undefined,
      updated: new Date("2026-03-01"),
    });
    expect(
      await Promise.all([ana, { tenant: "acme" }, { principal: null }].map((filter) => idsIn(store, filter))),
    ).toEqual([["a", "b"], ["c"], ["d"]]);
    for (const filter of [
      undefined,
      {},
      { principal: undefined, before: new Date() },
      { principle: "ana" },
      { before: "2026" },
    ])
      await expect(store.erase(filter)).rejects.toThrow(TypeError);
    expect(await store.erase({ before: new Date("2026-02-01") })).toEqual(["a"]);
    expect(await store.erase(ana)).toEqual(["b"]);
    expect(await idsIn(store)).toEqual(["c", "d"]);
  });

  test("any ID and any principal are listed as they were given", async () => {
    const store = await newStore();
    for (const id of hostileNames) await (await opened(desk, store, id, { principal: id })).close();
    expect((await listed(store)).map(({ id, principal }) => [id, principal])).toEqual(
      hostileNames.toSorted().map((id) => [id, id]),
    );
  });

  test("erasing a session erases its shared starts, and no other's", async () => {
    const store = await newStore();
    const begin = async (id: string) => {
      const session = await openSession(limited, store, id, ana);
      return (await session.begin(refund("7"), []).finally(() => session.close())).verdict;
    };
    for (const id of ["a", "b", "c"]) await begin(id);
    await store.delete("a");
    expect([await begin("d"), await begin("e")]).toEqual(["allow", "deny"]);
    await store.erase(ana);
    expect(await begin("a")).toBe("allow");
    expect((await eventsOf(store, "a")).filter(({ ext }) => ext?.shared)).toEqual([]);
  });

  test("a monitor that has an erased conversation open starts it anew, for anyone", async () => {
    const store = await newStore();
    const monitor = createMonitor(desk, { store });
    const countAs = (principal: string) =>
      monitor.withSession({ conversation: "s", principal }, async (session) => {
        await session.record({ role: "user", text: `${(await session.messages()).length}` });
        return (await session.messages()).length;
      });
    expect([await countAs("ana"), await countAs("ana")]).toEqual([1, 2]);
    await expect(countAs("bo")).rejects.toThrow("another principal");
    await store.erase(ana);
    expect(await countAs("ana")).toBe(1);
    await store.delete("s");
    expect(await Promise.all([countAs("bo"), countAs("bo")])).toHaveLength(2);
    await monitor.close();
  });
}
