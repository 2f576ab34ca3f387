// What depends on the clock, with the daemon's service in this process.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { Host } from "../testing/host.ts";
import { ownSandbox } from "../testing/scoped.ts";
import { serviceIn } from "./service.ts";

const minute = 60_000;

async function inProcess() {
  vi.useFakeTimers({ toFake: ["Date"] });
  onTestFinished(() => void vi.useRealTimers());
  const sandbox = await ownSandbox();
  const service = serviceIn(sandbox.state);
  const host = new Host({ ...sandbox, request: (request) => service.answer(request) });
  onTestFinished(async () => void (await host.send("SessionEnd")));
  const wait = async (milliseconds: number) => {
    vi.advanceTimersByTime(milliseconds);
    await service.sweep();
    return JSON.parse(String((await service.answer({ command: "status" })).output));
  };
  return { sandbox, service, host, wait };
}

test("a conversation whose host never says that it has ended is let go of", async () => {
  const { host, wait } = await inProcess();
  await host.bash("ls");
  expect([(await wait(14 * minute)).sessions, (await wait(2 * minute)).sessions]).toEqual([1, 0]);
});

test("a release lapses after an hour, and its file goes after a week", async () => {
  const { sandbox, service, host, wait } = await inProcess();
  const afterApproval = async (milliseconds: number) => {
    const { id } = await host.bash("git push --force");
    await service.answer({ command: "settle", id, approved: true });
    await wait(milliseconds);
    return (await host.bash("git push --force")).decision;
  };
  expect([await afterApproval(59 * minute), await afterApproval(61 * minute)]).toEqual(["pass", "deny"]);
  await wait(7 * 24 * 60 * minute);
  expect(readdirSync(join(sandbox.state, "approvals"))).toEqual([]);
});
