import { symlinkSync } from "node:fs";
import { expect, test } from "vitest";
import { Host } from "../testing/host.ts";
import { sharedSandbox } from "../testing/scoped.ts";

const sandbox = await sharedSandbox();

test("scans and edits count in a project that is reached through a link", async () => {
  const cwd = `${sandbox.project}-link`;
  symlinkSync(sandbox.project, cwd);
  const host = new Host(sandbox, { cwd });
  await host.bash("gitleaks git .", "no leaks found");
  expect((await host.bash("git push")).decision).toBe("pass");
  await host.bash("date > stamp");
  expect((await host.bash("git push")).decision).toBe("deny");
});
