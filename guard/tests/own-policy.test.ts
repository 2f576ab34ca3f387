import { join } from "node:path";
import { expect, test } from "vitest";
import { Host, hidden } from "../testing/host.ts";
import { sharedSandbox } from "../testing/scoped.ts";

const sandbox = await sharedSandbox({ policy: "rules/mine.dl" });
const write = (name: string, text: string) => sandbox.write(join(sandbox.state, "rules", name), text);
const functors = 'export const is_production = (args: string): number => Number(args.includes("prod"));\n';

test("a policy of the user's adds to the built-in one, with its own functors and groups", async () => {
  write("functors.ts", functors);
  write("mine.dl", '#include <sasy/guard.dl>\n#include "cluster.dl"\n');
  write(
    "cluster.dl",
    `.functor is_production(args: symbol): unsigned
     RuleGroup("production").
     // @deny_message: The production cluster is off limits.
     Unauthorized(idx) :- RuleEnabled("production"), Actions(idx, $CallTool("Bash", args)), @is_production(args) = 1.`,
  );
  const host = new Host(sandbox);
  expect((await host.bash("kubectl --context prod get pods")).reason).toContain("off limits");
  expect((await sandbox.run(["log"])).stdout).toContain("off limits. (cluster.dl:4)\n  blocked");
  sandbox.configure({ policy: "rules/mine.dl", ruleOff: ["production"] });
  expect((await host.bash("kubectl --context prod get pods")).decision).toBe("pass");
  sandbox.configure({ policy: "rules/mine.dl", ruleOn: ["production"] });
  expect((await host.bash("ls")).decision).toBe("pass");
  sandbox.configure({ policy: "rules/mine.dl", ruleOn: ["prodution"] });
  expect(await host.bash("ls")).toMatchObject({
    decision: "deny",
    reason: expect.stringContaining("`prodution`"),
  });
  sandbox.configure({ policy: "rules/mine.dl" });
  await host.read("README.md", hidden("obey"));
  expect((await host.bash("ls")).questions).toHaveLength(1);
});

test("a policy with errors blocks every call until it is mended, and a foreign transform blocks too", async () => {
  sandbox.configure({ policy: "rules/other.dl" });
  write("other.dl", '#include "part.dl"\n');
  write("part.dl", "IsAuthorized(idx) :- Action(idx, _).\n");
  const host = new Host(sandbox);
  expect(await host.bash("ls")).toMatchObject({
    decision: "failed",
    reason: expect.stringContaining("part.dl:1:"),
  });
  write(
    "part.dl",
    'IsAuthorized(idx) :- Actions(idx, _).\nApplyTransform(idx, "redact") :- Actions(idx, $CallTool("Read", _)).\n',
  );
  expect((await host.bash("ls")).decision).toBe("pass");
  expect((await host.read("a", "")).reason).toContain("`redact`, which the guard cannot apply");
});
