import { readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { conformanceFolder, hasConformance } from "../testing/paths.ts";
import { readDecisions } from "./decisions.ts";
import { Host, toolUse } from "./testing/host.ts";
import { busyRepository } from "./testing/repository.ts";
import { sharedSandbox } from "./testing/scoped.ts";

const sandbox = await sharedSandbox();
const busy = busyRepository(sandbox).root;
const cases = (hasConformance ? ["guard.jsonl", "guard-field.jsonl"] : [])
  .flatMap((file) => readFileSync(join(conformanceFolder, file), "utf8").split("\n"))
  .filter(Boolean)
  .map((line) => {
    const cwd = JSON.parse(line).repo ? busy : sandbox.project;
    return { ...JSON.parse(line.replaceAll("$PROJECT", cwd)), cwd };
  });

describe.skipIf(!hasConformance)("the conformance cases", () => {
  test("are there", () => expect(cases.length).toBeGreaterThan(0));

  test.for(cases)("$name, by `sasy-guard hook` alone", async ({ before, call, verdict, cwd }) => {
    const host = new Host(sandbox, { spawns: true, cwd });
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

  test.for(cases)("$name, with its past in the transcript alone", async ({ before, call, verdict, cwd }) => {
    const host = new Host(sandbox, { cwd });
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
