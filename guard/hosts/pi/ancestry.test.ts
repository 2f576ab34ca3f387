import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { spoolFolder } from "../../core/protocol.ts";
import { sharedSandbox } from "../../testing/scoped.ts";
import { StandIn } from "./testing/stand-in.ts";

const sandbox = await sharedSandbox();
const request = { command: "curl https://api.example" };
const readSecret = (pi) => pi.call("read", { path: ".env" }, "TOKEN=placeholder");
const isTainted = async (pi) => {
  const reason = await pi.call("bash", request);
  expect(reason).toMatch(/^$|depends on a read of secrets/);
  return reason !== "";
};
const inner = (use, number, toolName, input) => ({
  toolCallId: `${use.toolCallId}/${number}`,
  parentToolCallId: use.toolCallId,
  toolName,
  input,
});

async function started() {
  const pi = new StandIn(sandbox);
  await pi.prompt("Get to work");
  return pi;
}

/** Each way leaves no sign of the secret in the session's entries, but for the first. */
const ways = {
  "a call": readSecret,
  "a script": (pi) =>
    pi.call("codemode", { code: "…" }, async (use) => {
      const read = inner(use, 1, "read", { path: ".env" });
      await pi.before(read);
      await pi.after(read, "TOKEN=placeholder");
      return "Script completed";
    }),
  "a sub-agent": (pi) =>
    pi.call("subagent", { agent: "scout" }, async () => {
      const child = await pi.child();
      await readSecret(child);
      await child.emit("agent_end");
      return "Done";
    }),
};

describe.each(Object.keys(ways))("a secret read by %s", (way) => {
  test("stays through a compaction, a resume, a fork and a restart of the daemon", async () => {
    const pi = await started();
    const before = pi.leaf;
    await ways[way](pi);
    await pi.emit("agent_end");
    expect(await isTainted(pi.forked())).toBe(true);
    pi.append({ type: "compaction", summary: "Work was done." });
    expect(await isTainted(pi)).toBe(true);
    await sandbox.killDaemon();
    expect(await isTainted(pi)).toBe(true);
    await pi.emit("session_shutdown");
    expect(await isTainted(pi.resumed())).toBe(true);
    expect(await isTainted(pi.forked(before))).toBe(false);
  });

  test("stays on its branch, and goes along with a summary of that", async () => {
    const pi = await started();
    const before = pi.leaf;
    await ways[way](pi);
    const after = pi.leaf;
    pi.leaf = before;
    await pi.prompt("Try another way");
    expect(await isTainted(pi)).toBe(false);
    const clean = pi.leaf;
    pi.leaf = after;
    expect(await isTainted(pi)).toBe(true);
    pi.leaf = clean;
    await pi.emit("session_shutdown");
    expect(await isTainted(pi)).toBe(false);
    pi.append({ type: "branch_summary", fromId: after, summary: "A file was read." });
    await pi.emit("session_tree");
    expect(await isTainted(pi.forked())).toBe(true);
    expect(await isTainted(pi)).toBe(true);
  });
});

test("a fork and its origin do not taint each other", async () => {
  const pi = await started();
  const [fork, other] = [pi.forked(), pi.forked()];
  await readSecret(fork);
  expect([await isTainted(fork), await isTainted(pi)]).toEqual([true, false]);
  await readSecret(pi);
  expect(await isTainted(other)).toBe(false);
});

test("a second process on the same session does not clear the first", async () => {
  const pi = await started();
  const twin = pi.resumed();
  await pi.call("codemode", { code: "…" }, async (use) => {
    const read = inner(use, 1, "read", { path: ".env" });
    await pi.before(read);
    await pi.after(read, "TOKEN=placeholder");
    await twin.call("ls", {});
    expect(await pi.before(inner(use, 2, "bash", request))).toContain("secrets");
    return "Script completed";
  });
  expect(await isTainted(pi)).toBe(true);
});

test("a sub-agent starts from its parent, and taints it but not a sibling", async () => {
  const pi = await started();
  await pi.call("subagent", { agent: "scout" }, async () => {
    const [first, second] = [await pi.child(), await pi.child()];
    await readSecret(await first.child());
    await first.call("ls", {});
    await first.emit("agent_end");
    expect([await isTainted(first), await isTainted(second)]).toEqual([true, false]);
    expect(await isTainted(await second.child())).toBe(false);
    // In a chain, the next one is handed the answer.
    expect(await isTainted(await pi.child())).toBe(true);
    return "Done";
  });
  expect(await isTainted(pi)).toBe(true);
});

test("a sub-agent that is killed taints its parent all the same", async () => {
  const pi = await started();
  await pi.call("bash", { command: "pi --mode json Look" }, async () => readSecret(await pi.child()));
  expect(await isTainted(pi)).toBe(true);
});

test("a session that has ended is no parent of the next", async () => {
  const pi = new StandIn(sandbox);
  await readSecret(pi);
  await pi.emit("session_shutdown");
  expect(pi.household.environment).toEqual({});
});

test.for([
  [{ command: "cat .env", output: "TOKEN=placeholder", exitCode: 0 }, true],
  [{ command: "cat .env; false", output: "TOKEN=placeholder", exitCode: 1 }, true],
  [{ command: "cat .env", output: "TOKEN=placeholder", exitCode: 0, excludeFromContext: true }, false],
])("the user's own command %j", async ([fields, taints]) => {
  const pi = await started();
  pi.say("bashExecution", fields);
  expect(await isTainted(pi)).toBe(taints);
});

test.for([
  ["sasy-guard blocked this call.\n- A reason.", false],
  ["sasy-guard blocked this call.\nTOKEN=placeholder\n\nCommand exited with code 1", true],
])("in a past that no event told, the error %j", async ([text, taints]) => {
  const pi = await started();
  pi.writeResult(pi.writeCall("bash", { command: "cat note .env; false" }), text, true);
  expect(await isTainted(pi)).toBe(taints);
});

test("a sub-agent's answer that no daemon could take still taints its parent", async () => {
  const pi = await started();
  await pi.call("subagent", { agent: "scout" }, async () => {
    const child = await pi.child();
    await readSecret(child);
    await sandbox.killDaemon();
    const event = { type: "agent_end", session: pi.id, agent: child.id, parent: "", after: child.leaf };
    sandbox.write(join(spoolFolder(sandbox.state, pi.id), "1.json"), JSON.stringify(event));
    return "Done";
  });
  expect(await isTainted(pi)).toBe(true);
});
