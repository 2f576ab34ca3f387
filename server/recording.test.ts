import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { reference, secret, serve, serveInProcess, snapshot, taintPolicy } from "./testing/client.ts";

const denied = "This draws on a secret";

test("a check follows the ancestry, and its session is a log that the commands read", async () => {
  const { session, stop, place, decisions } = await serve();
  const chat = session("chat");
  await chat.bind(taintPolicy);
  const [, reply] = await chat.taint();
  const [other] = await chat.resolve(snapshot({ id: "other", role: 2 }));
  expect(reply).toMatch(/^sasy:mv1:[^,]+$/);
  expect(await chat.verdict("publish", [other])).toBe("allow");
  expect(await chat.check("publish", [reply], { entity: "ana" })).toEqual({
    authorized: false,
    transformIds: [],
    denialTrace: {
      actionDescription: "Tool call: publish",
      reasons: [{ reasonType: 2, details: denied, sourceLocation: "policy.dl:5" }],
      suggestedFixes: ["Keep it inside"],
    },
  });
  expect(await chat.verdict("publish", [reply, "sasy:mv1:absent"])).toContain(
    '"sasy:mv1:absent" is not a message',
  );
  expect(await chat.verdict("publish", ["absent"])).toContain('"absent" is not a message');
  expect(await chat.verdict("publish", [other], { args: "Publish(now)" })).toContain("JSON");

  expect(await stop()).toBe(0);
  expect(decisions[1]).toMatchObject({
    session: "chat",
    principal: "client",
    entity: "ana",
    verdict: "deny",
  });
  place.write("policy.dl", taintPolicy);
  const log = ".sasy-server/sessions/chat.jsonl";
  expect((await place.sasy("test", "policy.dl", log)).stdout).toBe("3 passed, 0 failed\n");
  const line =
    place
      .read(log)
      .split("\n")
      .findIndex((text) => text.includes(denied)) + 1;
  expect((await place.sasy("explain", "policy.dl", "--at", `${log}:${line}`)).stdout).toContain(
    "read_secret",
  );
});

test("a reference holds only for the very content, origin and session", async () => {
  const { session } = await serveInProcess();
  const chat = session("chat");
  await chat.bind(taintPolicy);
  const [id, reply] = await chat.taint();
  const whole = (event) => ({ event, baseId: id, reuseDependencies: true });
  expect(await chat.resolve(reference(secret, id))).toEqual([id]);
  expect(await chat.resolve(whole({ ...secret, principal: "ignored" }))).toEqual([id]);
  expect(await chat.taint()).toEqual([id, reply]);
  expect(await chat.resolve({ ...snapshot(secret), baseId: id })).toEqual([id]);

  for (const edit of [
    { text: "hush!" },
    { agent: "" },
    { role: 0 },
    { derivedFrom: null },
    { entity: "bo" },
  ]) {
    await expect(chat.resolve(reference({ ...secret, ...edit }, id))).rejects.toThrow(
      /^INVALID_ARGUMENT.*changed/,
    );
    await expect(chat.resolve(whole({ ...secret, ...edit }))).rejects.toThrow(/^INVALID_ARGUMENT.*changed/);
  }
  await expect(chat.resolve(reference({ ...secret, id: "copy" }, id))).rejects.toThrow(
    /^INVALID_ARGUMENT.*no version/,
  );
  await expect(session("next").resolve(reference(secret, id))).rejects.toThrow(/^INVALID_ARGUMENT/);
  await expect(chat.call("ResolveEvents", { snapshots: [reference(secret, id)] })).rejects.toThrow(
    /whole events/,
  );

  // An edit is a version of its own, with no edge to its base.
  const edit = { ...snapshot({ id: "secret", text: "edited", role: 3 }), baseId: id };
  const [edited, reader] = await chat.resolve(edit, snapshot({ id: "reader" }, ["secret"]));
  expect(edited).not.toBe(id);
  expect(await chat.verdict("publish", [reader])).toBe("allow");
  const [heir] = await chat.resolve(snapshot({ id: "heir" }, ["secret"]), reference(secret, id));
  expect(await chat.verdict("publish", [heir])).toBe(denied);
});

test("a batch with any fault records nothing", async () => {
  const { session, place } = await serveInProcess();
  const chat = session("chat");
  const [id] = await chat.taint();
  const log = () => readFileSync(place.path(".sasy-server/sessions/chat.jsonl"), "utf8");
  const before = log();
  const faults = [
    [/cycle through "a"/, snapshot({ id: "a" }, ["b"]), snapshot({ id: "b" }, ["a"])],
    [/cycle/, snapshot({ id: "a" }, ["a"])],
    [/needs an event/, {}],
    [/needs an event/, snapshot({ id: "" })],
    [/twice/, snapshot({ id: "a" }), snapshot({ id: "a" })],
    [/ID of a version/, snapshot({ id })],
    [/7 is not a role/, snapshot({ id: "a", role: 7 })],
    [/another message/, { event: { id: "a" }, dependencies: [{ source: id, destination: "fine" }] }],
    [/two edges/, snapshot({ id: "a" }, [id, id])],
    [/"secret" is neither/, snapshot({ id: "a" }, ["secret"])],
    [/is neither/, { event: { id: "a" }, baseId: `${id}0` }],
    [/no version of "a"/, { event: { id: "a" }, baseId: id }],
    [/no base/, { event: secret, reuseDependencies: true }],
    [/lists some/, { ...snapshot(secret, ["fine"]), baseId: id, reuseDependencies: true }],
    [/hash and content/, { ...reference(secret, id), event: { id: "secret", text: "" } }],
    [/no reference/, { ...reference(secret, id), reuseDependencies: false }],
    [/changed/, { ...reference(secret, id), contentHash: Buffer.alloc(0) }],
  ];
  for (const [message, ...batch] of faults) {
    const refusal = await chat.resolve(snapshot({ id: "fine" }), ...batch).catch((error) => error.message);
    expect(refusal).toMatch(/^INVALID_ARGUMENT: /);
    expect(refusal).toMatch(message);
  }
  expect(log()).toBe(before);

  const chain = Array.from({ length: 20_000 }, (_, n) => snapshot({ id: `${n}` }, [n ? `${n - 1}` : id]));
  expect(new Set(await chat.resolve(...chain.reverse())).size).toBe(20_000);
});

test("a damaged log denies, and its cause goes to the operator alone", async () => {
  const { session, place, stderr } = await serveInProcess();
  place.write(".sasy-server/sessions/chat.jsonl", "not a session\n");
  await expect(session("chat").taint()).rejects.toThrow(/^UNAVAILABLE: the server could not use its store/);
  expect(await session("chat").verdict("publish")).toMatch(/could not use its store/);
  await expect.poll(stderr).toContain("chat.jsonl:1");
});

test("the older call records under the client's own IDs, and refuses changes", async () => {
  const { session } = await serveInProcess();
  const chat = session("chat");
  await chat.bind(taintPolicy);
  const register = async (events, ...pairs) => {
    const edges = pairs.map(([source, destination]) => ({ source, destination }));
    return (await chat.call("RegisterEventsWithDependencies", { events, edges })).ids;
  };
  const reply = { id: "reply", text: "In short", role: 2 };
  expect(await register([reply, secret, { id: "blank" }, { text: "x" }], ["secret", "reply"])).toEqual([
    "reply",
    "secret",
    "",
    expect.stringMatching(/^[\da-f-]{36}$/),
  ]);
  expect(await chat.verdict("publish", ["reply"])).toBe(denied);
  expect(await register([secret, { id: "reply", role: 2 }], ["secret", "reply"])).toEqual([
    "secret",
    "reply",
  ]);
  // A blank event that an edge passes through still carries the ancestry.
  await register([{ id: "join" }, { id: "next", text: "y" }], ["reply", "join"], ["join", "next"]);
  expect(await chat.verdict("publish", ["next"])).toBe(denied);

  const unchangeable = /^FAILED_PRECONDITION.*cannot change/;
  await expect(register([{ ...reply, text: "Other" }])).rejects.toThrow(unchangeable);
  await expect(register([{ ...reply, derivedFrom: secret.derivedFrom }])).rejects.toThrow(unchangeable);
  await expect(register([], ["secret", "next"])).rejects.toThrow(unchangeable);
  await expect(register([{ id: "z", text: "z" }], ["absent", "z"])).rejects.toThrow(
    /^INVALID_ARGUMENT.*"absent"/,
  );
});

test("slices give each edge with its place, also where a history is stored as a shared prefix", async () => {
  const { session } = await serveInProcess();
  const chat = session("chat");
  const names = ["a", "b", "c", "d"];
  const ids = await chat.resolve(...names.map((id, n) => snapshot({ id, text: id }, names.slice(0, n))));
  const dependencies = [
    { source: ids[0], destination: "e", messageIndex: 1 },
    { source: ids[3], destination: "e", messageIndex: 0 },
  ];
  ids.push(...(await chat.resolve({ event: { id: "e", text: "e" }, dependencies })));
  async function slice(method, index, maxDepth) {
    const { nodes, edges } = await chat.call(method, { eventId: ids[index], maxDepth });
    const text = (id) => nodes.find((node) => node.id === id).text;
    const show = (edge) =>
      `${text(edge.source)}${text(edge.destination)}${edge.messageIndex}${edge.proximal ? "!" : ""}`;
    return edges.map(show).sort().join(" ");
  }
  expect(await slice("BackwardSlice", 3)).toBe("ab0! ac0 ad0 bc1! bd1 cd2!");
  expect(await slice("BackwardSlice", 4, 1)).toBe("ae1! de0");
  expect(await slice("ForwardSlice", 1)).toBe("bc1! bd1 cd2! de0");
  expect(await slice("ForwardSlice", 0, 1)).toBe("ab0! ac0 ad0 ae1!");
  await expect(chat.call("BackwardSlice", { eventId: "absent" })).rejects.toThrow(/^NOT_FOUND/);
});
