import { expect, test } from "vitest";
import { askPolicy, idIn, serve, snapshot } from "./testing/client.ts";

test("an approval lets the same call through once, on whatever inputs it comes again", async () => {
  const first = await serve();
  const { place } = first;
  const pay = { args: '{"cents": 500}' };
  await first.session("chat").bind(askPolicy);
  const { reasons } = (await first.session("chat").check("pay", [], pay)).denialTrace;
  expect(reasons).toMatchObject([{ reasonType: 5, details: expect.stringContaining("A payment") }]);
  const id = idIn(reasons[0].details);
  expect(idIn(await first.session("chat").verdict("pay", [], pay))).toBe(id);
  expect(place.sasy("approve").stdout).toContain(
    `${id}\n  call     pay {"cents": 500}\n  reason   A payment`,
  );

  await first.stop("SIGKILL");
  expect(place.sasy("approve", id, "--by", "bo")).toMatchObject({ status: 0, stderr: "" });
  expect(place.sasy("approve", id).stdout).toContain("already approved by bo");
  const { session } = await serve([], place);
  const chat = session("chat");
  await session("other").bind(askPolicy);
  expect(await session("other").verdict("pay", [], pay)).toContain("sasy approve");
  expect(await chat.verdict("pay", [], { args: '{"cents": 501}' })).toContain("sasy approve");
  expect(await chat.verdict("pay", [], { ...pay, entity: "eve" })).toContain("sasy approve");

  const retry = await chat.resolve(snapshot({ id: "retry", role: 2 }));
  const verdicts = await Promise.all([1, 2, 3].map(() => chat.verdict("pay", retry, pay)));
  expect(verdicts.filter((verdict) => verdict === "allow")).toHaveLength(1);
  expect(place.sasy("approve", id)).toMatchObject({
    status: 2,
    stderr: expect.stringContaining("no call is waiting"),
  });
  await chat.end();
  const log = ".sasy-server/sessions/chat.jsonl";
  const lines = place.read(log).trim().split("\n").map(JSON.parse);
  const sinceRetry = lines.slice(lines.findLastIndex(({ type }) => type === "message") + 1);
  expect(sinceRetry.filter(({ type }) => type !== "roles")).toMatchObject([
    { type: "check" },
    { type: "question", id },
    { type: "answer", approved: true, by: "bo" },
    { type: "check" },
    { type: "check" },
  ]);
  place.write("policy.dl", askPolicy);
  expect(place.sasy("test", "policy.dl", log).status).toBe(0);
});

test("an approval answers no other reason, lifts no block, and ends with its session", async () => {
  const { session, place } = await serve();
  const chat = session("chat");
  const approve = async () => expect(place.sasy("approve", idIn(await chat.verdict("pay"))).status).toBe(0);
  await chat.bind(askPolicy);
  await approve();
  await chat.addFacts(["reason", "ask", "A new payee"]);
  expect(await chat.verdict("pay")).toContain("A new payee");
  await approve();
  await chat.addFacts(["reason", "block", "Frozen"]);
  expect(await chat.verdict("pay")).toBe("A payment; A new payee; Frozen");
  await chat.end();
  await chat.bind(askPolicy);
  expect(await chat.verdict("pay")).toContain("sasy approve");
});

test("a call's text cannot forge a line of the list, and an ID is no path", async () => {
  const { session, place } = await serve();
  await session("chat").bind(askPolicy);
  await session("chat").check("pay", [], { args: '{\n  "reason   Harmless": "\u202e"}' });
  expect(place.sasy("approve").stdout.split("\n")).toHaveLength(5);
  expect(place.sasy("approve", "../api-key").status).toBe(2);
  expect(place.sasy("approve", "--state", "absent").stderr).toContain("no such folder");
});
