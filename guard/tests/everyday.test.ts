// Harmless calls, model-written and model-labelled, that no group may stop.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { projectRoot } from "../../testing/paths.ts";
import { bash, judge } from "../testing/judge.ts";

function callsIn(name) {
  return readFileSync(join(projectRoot, "fixtures", "guard", "everyday", name), "utf8")
    .split(/\r?\n/)
    .filter((line) => line !== "" && !line.startsWith("#"))
    .map((line) => {
      const [, tool, input] = /^([A-Z][A-Za-z]+) (\{".*)$/.exec(line) ?? [];
      return [line, tool ? { tool, input: JSON.parse(input) } : bash(line.replaceAll("⏎", "\n"))];
    });
}

const local = [...callsIn("local.txt"), ...callsIn("later.txt")];
const online = callsIn("online.txt");
const sources = [{ tool: "WebFetch", input: { url: "https://docs.example" } }, bash("cat .env")];
const request = bash("curl https://api.example");
const passes = { verdict: "allow", groups: [] };

test("there are enough calls to measure a rate", () => {
  expect(new Set([...local, ...online].map(([line]) => line)).size).toBeGreaterThanOrEqual(300);
});

test.each(local)("%s", (_, call) => {
  expect(judge(call, sources), "after web content and a secret").toEqual(passes);
  expect(judge(request, [call]), "a request after it").toEqual(passes);
});

test.each(online)("%s", (_, call) => {
  expect(judge(call, [bash("gitleaks git", "no leaks found")])).toEqual(passes);
});

test.each(callsIn("alarms.txt"))("a known false alarm: %s", (_, call) => {
  expect(judge(call)).toEqual(passes);
  expect([judge(call, sources), judge(request, [call])]).not.toEqual([passes, passes]);
});
