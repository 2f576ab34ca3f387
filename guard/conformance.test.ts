import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { conformanceFolder, hasConformance } from "../testing/paths.ts";
import { readDecisions } from "./core/decisions.ts";
import { claudeCodePlayer } from "./hosts/claude-code/testing/player.ts";
import { codexPlayer } from "./hosts/codex/testing/player.ts";
import { piPlayer } from "./hosts/pi/testing/player.ts";
import { busyRepository } from "./testing/repository.ts";
import { sharedSandbox } from "./testing/scoped.ts";

const players = [claudeCodePlayer, codexPlayer, piPlayer];

const sandbox = await sharedSandbox();
const busy = busyRepository(sandbox).root;
const cases = (hasConformance ? ["guard.jsonl", "guard-field.jsonl"] : [])
  .flatMap((file) => readFileSync(join(conformanceFolder, file), "utf8").split("\n"))
  .filter(Boolean)
  .map((line) => {
    const cwd = JSON.parse(line).repo ? busy : sandbox.project;
    return { ...JSON.parse(line.replaceAll("$PROJECT", cwd)), cwd };
  });

test.skipIf(!hasConformance)("the conformance cases are there", () =>
  expect(cases.length).toBeGreaterThan(100),
);

describe.skipIf(!hasConformance).each(players)("$name", (player) => {
  for (const [place, { name, before, call, verdict, cwd }] of cases.entries()) {
    const exception = [...before, call].map((each) => player.exception?.(each)).find(Boolean);
    if (exception) {
      test.skip(`${name}: ${exception}`);
      continue;
    }

    async function expectVerdict(play) {
      expect(await play.runs(call)).toBe(verdict === "pass");
      // The log has the policy's verdict, however the host delivers it.
      expect(readDecisions(sandbox.state).at(-1)).toMatchObject({
        host: player.name,
        session: play.session,
        verdict: verdict === "pass" ? "allow" : verdict,
      });
    }

    test(`${name}, by its events alone`, async () => {
      // A process for each event is slow, so only every fourth case takes that way unless all are asked for.
      const play = player.start(sandbox, {
        cwd,
        spawns: place % 4 === 0 || Boolean(process.env.SASY_EVERY_HOOK),
      });
      for (const earlier of before) await play.report(earlier);
      await expectVerdict(play);
    });

    if (before.length === 0) continue;
    test(`${name}, with its past in the transcript alone`, async () => {
      const play = player.start(sandbox, { cwd, spawns: false });
      for (const earlier of before) play.write(earlier);
      await expectVerdict(play);
    });
  }
});
