import { expect, test } from "vitest";
import { databaseUrl, emptySchema } from "../adapters/postgres/testing/database.ts";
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

async function replicas() {
  const { url } = await emptySchema();
  const start = () => serve(["--database", url, "--keys", "keys.yaml"], project({ "keys.yaml": keysFile }));
  const servers = await Promise.all([start(), start()]);
  return { url, servers, chats: servers.map((server) => server.as(keys.ana).session("chat")) };
}

test.skipIf(!databaseUrl)("two replicas serve one conversation in turn", async () => {
  const { servers, chats } = await replicas();
  const [a, b] = chats;
  await a.bind(taintPolicy);
  const [id] = await b.resolve(snapshot(secret));
  let latest = id;
  for (let turn = 0; turn < 6; turn++) {
    const next = [reference(secret, id), snapshot({ id: `turn ${turn}`, role: 2 }, [latest])];
    [, latest] = await chats[turn % 2].resolve(...next);
    expect(await chats[1 - (turn % 2)].resolve(...next)).toEqual([id, latest]);
    expect(await chats[1 - (turn % 2)].verdict("publish", [latest])).toBe("This draws on a secret");
  }
  await expect(servers[1].as(keys.bo).session("chat").check("any")).rejects.toThrow(/^PERMISSION_DENIED/);

  await a.bind(allowAll);
  expect(await b.verdict("publish", [latest])).toBe("allow");
  await servers[0].as(keys.admin).upload(taintPolicy, { force: {} });
  await servers[0].stop("SIGKILL");
  await expect.poll(() => b.verdict("publish", [latest]), { timeout: 30_000 }).toBe("This draws on a secret");
});

test.skipIf(!databaseUrl)("replicas share facts, approvals and the end of a session", async () => {
  const { url, servers, chats } = await replicas();
  const [a, b] = chats;
  await a.bind(askPolicy);
  const id = idIn(await b.verdict("pay"));
  expect((await servers[0].place.sasy("approve", "--database", url)).stdout).toContain(id);
  expect((await servers[0].place.sasy("approve", id, "--database", url)).status).toBe(0);
  const verdicts = await Promise.all([a, b, a, b].map((chat) => chat.verdict("pay")));
  expect(verdicts.filter((verdict) => verdict === "allow")).toHaveLength(1);

  const texts = Array.from({ length: 20 }, (_, n) => `reason ${n}`);
  await Promise.all(texts.map((text, n) => chats[n % 2].addFacts(["reason", "block", text])));
  for (const chat of chats) expect((await chat.verdict("any")).split("; ").sort()).toEqual(texts.toSorted());

  await a.end();
  await expect(b.check("any")).rejects.toThrow(/^FAILED_PRECONDITION/);
  await a.bind(askPolicy);
  expect(await b.verdict("any")).toBe("allow");
  expect((await servers[0].place.sasy("approve", "--database", url)).stdout).toBe(
    "no call is waiting for approval\n",
  );
});
