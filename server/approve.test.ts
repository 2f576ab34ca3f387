import { expect, test } from "vitest";
import { askPolicy, idIn, serveInProcess } from "./testing/client.ts";

test("an approval answers no other reason, lifts no block, and ends with its session", async () => {
  const { session, place } = await serveInProcess();
  const chat = session("chat");
  const approve = async () =>
    expect((await place.sasy("approve", idIn(await chat.verdict("pay")))).status).toBe(0);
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
  const { session, place } = await serveInProcess();
  await session("chat").bind(askPolicy);
  await session("chat").check("pay", [], { args: '{\n  "reason   Harmless": "\u202e"}' });
  expect((await place.sasy("approve")).stdout.split("\n")).toHaveLength(5);
  expect((await place.sasy("approve", "../api-key")).status).toBe(2);
  expect((await place.sasy("approve", "--state", "absent")).stderr).toContain("no such folder");
});
