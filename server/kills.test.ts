// What a server keeps when it is killed.
import { rmSync } from "node:fs";
import { expect, test } from "vitest";
import { project } from "../cli/testing/project.ts";
import {
  allowAll,
  askPolicy,
  idIn,
  reference,
  secret,
  serve,
  snapshot,
  taintPolicy,
} from "./testing/client.ts";
import { keys, keysFile } from "./testing/keys.ts";

test("a server that is killed keeps the taint, the binding and the facts", async () => {
  const first = await serve();
  const policy = `${taintPolicy}Unauthorized(idx) :- Actions(idx, $CallTool(t, _)), PolicyMetadata("barred", t, _).`;
  await first.session("chat").bind(policy, [["barred", "wipe"]]);
  await first.session("chat").addFacts(["barred", "send"]);
  const [id, reply] = await first.session("chat").taint();
  await first.stop("SIGKILL");

  const second = await serve([], first.place);
  const chat = second.session("chat");
  expect(second.connection.apiKey).toBe(first.connection.apiKey);
  expect(await chat.resolve(reference(secret, id))).toEqual([id]);
  expect(await chat.taint()).toEqual([id, reply]);
  expect(await chat.verdict("publish", [reply])).toBe("This draws on a secret");
  for (const tool of ["wipe", "send"]) expect(await chat.verdict(tool)).toBe("Action is denylisted");
  await second.stop();

  // The SDK would take INVALID_ARGUMENT as licence to drop the ancestry.
  rmSync(first.place.path(".sasy-server/sessions"), { recursive: true });
  const third = await serve([], first.place);
  await expect(third.session("chat").resolve(reference(secret, id))).rejects.toThrow(/^DATA_LOSS/);
});

test("a session is its first principal's, while open, after a restart and after its end", async () => {
  const place = project({ "keys.yaml": keysFile });
  let server = await serve(["--keys", "keys.yaml"], place);
  const chatOf = (key) => server.as(key).session("chat");
  await chatOf(keys.ana).bind(taintPolicy);
  const [id, reply] = await chatOf(keys.ana).taint();
  async function expectRefused(chat, ...more) {
    for (const attempt of [
      () => chat.check("publish", [reply]),
      () => chat.bind(allowAll),
      () => chat.resolve(reference(secret, id)),
      () => chat.addFacts(["approved", "all"]),
      () => chat.call("BackwardSlice", { eventId: reply }),
      () => chat.call("RegisterEventsWithDependencies", { events: [secret] }),
      ...more.map((name) => chat[name]),
    ]) {
      await expect(attempt()).rejects.toThrow(
        'PERMISSION_DENIED: session "chat" belongs to another principal',
      );
    }
  }
  await expectRefused(chatOf(keys.bo), "end");
  await server.stop("SIGKILL");
  server = await serve(["--keys", "keys.yaml"], place);
  await expectRefused(chatOf(keys.admin), "end");
  expect(await chatOf(keys.ana).verdict("publish", [reply])).toBe("This draws on a secret");
  await chatOf(keys.ana).end();
  await expectRefused(chatOf(keys.bo));

  // Another tenant's session of that name is another session, and no name reaches across.
  await expect(chatOf(keys.outsider).resolve(reference(secret, id))).rejects.toThrow(/^INVALID_ARGUMENT/);
  const [foreign] = await chatOf(keys.outsider).taint();
  const slice = server.as(keys.ana).session("other/chat").call("ForwardSlice", { eventId: foreign });
  await expect(slice).rejects.toThrow(/^NOT_FOUND/);
});

test("an approval lets the same call through once, on whatever inputs it comes again", async () => {
  const first = await serve();
  const { place } = first;
  const pay = { args: '{"cents": 500}' };
  await first.session("chat").bind(askPolicy);
  const { reasons } = (await first.session("chat").check("pay", [], pay)).denialTrace;
  expect(reasons).toMatchObject([{ reasonType: 5, details: expect.stringContaining("A payment") }]);
  const id = idIn(reasons[0].details);
  expect(idIn(await first.session("chat").verdict("pay", [], pay))).toBe(id);
  expect((await place.sasy("approve")).stdout).toContain(
    `${id}\n  call     pay {"cents": 500}\n  reason   A payment`,
  );

  await first.stop("SIGKILL");
  expect(await place.sasy("approve", id, "--by", "bo")).toMatchObject({ status: 0, stderr: "" });
  expect((await place.sasy("approve", id)).stdout).toContain("already approved by bo");
  const { session } = await serve([], place);
  const chat = session("chat");
  await session("other").bind(askPolicy);
  expect(await session("other").verdict("pay", [], pay)).toContain("sasy approve");
  expect(await chat.verdict("pay", [], { args: '{"cents": 501}' })).toContain("sasy approve");
  expect(await chat.verdict("pay", [], { ...pay, entity: "eve" })).toContain("sasy approve");

  const retry = await chat.resolve(snapshot({ id: "retry", role: 2 }));
  const verdicts = await Promise.all([1, 2, 3].map(() => chat.verdict("pay", retry, pay)));
  expect(verdicts.filter((verdict) => verdict === "allow")).toHaveLength(1);
  expect(await place.sasy("approve", id)).toMatchObject({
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
  expect((await place.sasy("test", "policy.dl", log)).status).toBe(0);
});
