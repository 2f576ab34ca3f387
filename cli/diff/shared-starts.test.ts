import { expect, test } from "vitest";
import { fileStore } from "../../adapters/file/index.ts";
import { openSession } from "../../runtime/index.ts";
import { refund, threeADay } from "../../runtime/testing/desk.ts";
import { compiled } from "../../runtime/testing/policies.ts";
import { project, runSasy } from "../testing/project.ts";

test("a new limit across conversations is counted over all the logs of each principal", async () => {
  const open = "IsAuthorized(idx) :- Actions(idx, _).";
  const { folder, path } = project({ "old.dl": open, "new.dl": threeADay });
  const policy = await compiled(open);
  const calls = [1, 2, 3, 4, 5]
    .map((hour) => ["ana", `01T0${hour}`])
    .concat([
      ["bo", "01T06"],
      ["ana", "03T01"],
    ]);
  for (const [place, [principal, time]] of calls.entries()) {
    const session = await openSession(policy, fileStore(path("logs")), `chat-${9 - place}`, { principal });
    await session.begin({ ...refund("7"), at: `2026-12-${time}:00:00Z` }, []);
    await session.close();
  }
  const { flips, decisions } = JSON.parse(
    (await runSasy(["diff", "old.dl", "new.dl", "logs", "--json"], folder)).stdout,
  );
  expect([decisions, flips.map(({ session }) => session).sort()]).toEqual([7, ["chat-5", "chat-6"]]);
});
