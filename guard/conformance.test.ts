import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { conformanceFolder, hasConformance } from "../testing/paths.ts";
import { readDecisions } from "./decisions.ts";
import { Host, toolUse } from "./testing/host.ts";
import { sharedSandbox } from "./testing/scoped.ts";

const sandbox = await sharedSandbox();
const cases = (hasConformance ? readFileSync(join(conformanceFolder, "guard.jsonl"), "utf8") : "")
  .replaceAll("$PROJECT", sandbox.project)
  .split("\n")
  .filter(Boolean)
  .map((line) => JSON.parse(line));

describe.skipIf(!hasConformance)("the conformance cases", () => {
  test("are there", () => expect(cases.length).toBeGreaterThan(0));

  test.for(cases)("$name, by `sasy-guard hook` alone", async ({ before, call, verdict }) => {
    const host = new Host(sandbox, { spawns: true });
    for (const { tool, input, output, failed } of before) {
      const use = toolUse(tool, input);
      await host.before(use);
      await host.after(use, output, failed);
    }
    const { decision, questions } = await host.before(toolUse(call.tool, call.input));
    expect(questions.length > 0 ? "ask" : decision).toBe(verdict);
    expect(readDecisions(sandbox.state).at(-1)).toMatchObject({
      session: host.session,
      verdict: verdict === "pass" ? "allow" : verdict,
    });
  });

  test.for(cases)("$name, with its past in the transcript alone", async ({ before, call, verdict }) => {
    const host = new Host(sandbox);
    host.transcript.prompt("Get to work");
    for (const { tool, input, output, failed } of before) {
      const use = toolUse(tool, input);
      host.transcript.call(use);
      host.transcript.result(use.id, output, failed);
    }
    const { decision, questions } = await host.before(toolUse(call.tool, call.input));
    expect(questions.length > 0 ? "ask" : decision).toBe(verdict);
  });
});
