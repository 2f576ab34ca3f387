import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { readSessionFile } from "../cli/sessions/read.ts";
import { analyse } from "../compiler/check/index.ts";
import { loadPolicy } from "../compiler/index.ts";
import { instantiate } from "../compiler/load.ts";
import { describePlan } from "../compiler/strategies/index.ts";
import { createSession, replay } from "../runtime/index.ts";
import { meets } from "../runtime/log/expectation.ts";
import { projectRoot } from "../testing/paths.ts";

const examples = join(projectRoot, "fixtures", "stdlib");

/** Names each module by its path, since the library's own files are spared the warnings. Three read what only it may. */
function analyseExample(name) {
  const file = join(examples, name, "policy.dl");
  const readFile = (path) =>
    readFileSync(path, "utf8").replace(/<sasy\/(?!context|origin|shared)(\w+\.dl)>/g, (_, module) =>
      JSON.stringify(join(projectRoot, "stdlib", module)),
    );
  return analyse(readFile(file), { file, readFile });
}

describe.each(readdirSync(examples))("%s.dl", (name) => {
  test("has no warnings, and no rule that walks the session", () => {
    const { program, diagnostics } = analyseExample(name);
    // An example need not read everything that a module offers.
    expect(diagnostics.filter(({ code }) => code !== "relation_unused")).toEqual([]);
    expect(describePlan(program).rules.filter(({ scan }) => scan)).toEqual([]);
  });

  test("decides its sessions as expected", async () => {
    const policy = await loadPolicy(join(examples, name, "policy.dl"), { denyWarnings: true });
    const { events, lines } = await readSessionFile(join(examples, name, "sessions.yaml"));
    const checks = [...replay(policy, events)];
    expect(checks.length).toBeGreaterThan(3);
    for (const { event, index, decisions } of checks) {
      expect
        .soft(meets(decisions[0], event.expect), `line ${lines[index]}: ${JSON.stringify(decisions)}`)
        .toBe(true);
    }
  });
});

const sessionOf = async (name) => createSession(await instantiate(analyseExample(name).program));
const verdicts = (decisions) => decisions.map(({ verdict }) => verdict);

test("one batch cannot use an approval twice", async () => {
  const session = await sessionOf("approval");
  const args = { to: "acme", amount: 5 };
  const approval = session.record({
    role: "tool",
    text: '{"decision":"approved"}',
    resultOf: { tool: "review_payment", args },
  });
  const pay = { tool: "pay", args };
  expect(verdicts(session.checkAll([pay, pay], [approval]))).toEqual(["allow", "deny"]);
});

test("a batch draws on a budget in order, and results count where no start was recorded", async () => {
  const session = await sessionOf("budget");
  const refund = (amount) => ({ tool: "refund", args: { amount } });
  session.record({ role: "tool", resultOf: refund(100) });
  expect(verdicts(session.checkAll([refund(200), refund(200), refund(200)], []))).toEqual([
    "allow",
    "allow",
    "deny",
  ]);
});

test("an approval holds whatever the order of the keys, and only once", async () => {
  const session = await sessionOf("approval");
  const resultOf = { tool: "review_payment", args: '{"to": {"a":1,"b":2}, "id":12345678901234567891}' };
  const inputs = [session.record({ role: "tool", text: '{"decision":"approved"}', resultOf })];
  const begin = (id) =>
    session.begin({ tool: "pay", args: `{"id":${id},"to":{"b":2,"a":1}}` }, inputs).verdict;
  const ids = ["12345678901234567892", "12345678901234567891", "12345678901234567891"];
  expect(ids.map(begin)).toEqual(["deny", "allow", "deny"]);
});

test("a current message is in context", async () => {
  const session = await sessionOf("context");
  const tests = session.record({ role: "tool", resultOf: { tool: "run_tests", args: {} } });
  expect(session.check({ tool: "deploy" }, [tests]).verdict).toBe("allow");
});
