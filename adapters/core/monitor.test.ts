import { describe, expect, onTestFinished, test, vi } from "vitest";
import { project } from "../../cli/testing/project.ts";
import { threeADay } from "../../runtime/testing/desk.ts";
import { compiled } from "../../runtime/testing/policies.ts";
import { fileStore } from "../file/index.ts";
import { createMonitor, protectLoop } from "../loop/index.ts";

const allowAll = "IsAuthorized(i) :- Actions(i, _).\n";
const open = await compiled(allowAll);
const strict = await compiled(`${allowAll}// @deny_message: Tainted
  Unauthorized(i) :- Actions(i, $CallTool("publish", _)), CurrentDepends(id), ToolResult(id, "read", _).`);
const asking = await compiled(`${allowAll}DenialReason(i, "ask", "Sure?", "") :- Actions(i, _).`);
const capped = await compiled(`${allowAll}
  Unauthorized(i) :- Actions(i, $CallTool("pay", args)), PolicyMetadata("limit", limit, _), args.amount > to_number(limit).`);
const judging = await compiled(`${allowAll}
  Unauthorized(i) :- Actions(i, $CallTool("publish", _)), CurrentDepends(id), ToolResult(id, _, _), SentMessage(id, m), @llm_check_fn("Secret?", m.contents) = 1.`);
const limited = await compiled(threeADay);

/** A conversation in which the model makes one call a turn. Each gives that call's status. */
function chat(monitor, conversation = "chat") {
  const history = [{ role: "user", text: "Go" }];
  return async (tool, { args = {}, ...caller } = {}) => {
    const loop = protectLoop(monitor, { conversation, principal: "ana", ...caller });
    const call = { id: `call-${history.length}`, tool, args };
    const reply = await loop.model(() => ({ text: "", toolCalls: [call] }))(history);
    const result = await loop.tool(tool, () => "hush")(call, reply);
    history.push(reply, result);
    return result.status;
  };
}

describe.each(["in memory", "on a store"])("a monitor %s", (place) => {
  function monitorOf(policy, options = {}) {
    const monitor = createMonitor(policy, {
      ...options,
      store: place === "in memory" ? undefined : fileStore(project().folder),
    });
    onTestFinished(() => monitor.close());
    return monitor;
  }

  test("goes from observing, through a candidate, to enforcing, and loses no taint", async () => {
    const [onDecision, onDifference] = [vi.fn(), vi.fn()];
    const monitor = monitorOf(strict, { observeOnly: true, onDecision, onDifference });
    const call = chat(monitor);
    expect([await call("read"), await call("publish")]).toEqual(["returned", "returned"]);
    monitor.update({ policy: open, candidate: strict, observeOnly: false });
    expect([await call("search"), await call("publish")]).toEqual(["returned", "returned"]);
    monitor.update({ policy: strict, candidate: null });
    expect([await call("publish"), await chat(monitor, "new")("publish")]).toEqual(["denied", "returned"]);

    expect(
      onDecision.mock.calls.map(([{ verdict }, , { policy, enforced }]) => [verdict, policy, enforced]),
    ).toEqual([
      ["allow", strict.hash, false],
      ["deny", strict.hash, false],
      ["allow", open.hash, true],
      ["allow", open.hash, true],
      ["deny", strict.hash, true],
      ["allow", strict.hash, true],
    ]);
    for (const [, , { milliseconds }] of onDecision.mock.calls) expect(milliseconds).toBeGreaterThan(0);
    expect(onDifference.mock.calls).toMatchObject([
      [
        {
          current: { verdict: "allow", policy: open.hash },
          candidate: { verdict: "deny", policy: strict.hash, reasons: [{ message: "Tainted" }] },
        },
        { tool: "publish" },
      ],
    ]);
  });

  test("hears once of a difference on a call that was asked about, and by default as a warning", async () => {
    const onWarning = vi.fn();
    const monitor = monitorOf(asking, { candidate: open, onAsk: () => true, onWarning });
    expect(await chat(monitor)("publish")).toBe("returned");
    expect(onWarning.mock.calls).toEqual([
      ["the verdict on `publish` is ask, and the candidate's is allow: Sure?"],
    ]);
  });

  test("decides under the new policy a call that was waiting for approval", async () => {
    const closed = await compiled(`${allowAll}Unauthorized(i) :- Actions(i, _).`);
    const monitor = monitorOf(asking, { onAsk: () => monitor.update({ policy: closed }) ?? true });
    expect(await chat(monitor)("publish")).toBe("denied");
  });

  test("refuses a faulty update whole", async () => {
    const monitor = monitorOf(strict);
    const call = chat(monitor);
    await call("read");
    for (const changes of [
      { policy: judging },
      { candidate: {} },
      { polcy: open },
      { settings: { limit: {} } },
      { policy: null },
    ])
      expect(() => monitor.update({ observeOnly: true, ...changes })).toThrow(TypeError);
    expect(await call("publish")).toBe("denied");
  });

  test("raises and lowers a setting in an open conversation", async () => {
    const monitor = monitorOf(capped, { metadata: [["limit", "100"]] });
    const call = chat(monitor);
    const statuses = [];
    for (const settings of [undefined, { limit: 500 }, {}, { limit: "200" }]) {
      monitor.update({ settings });
      statuses.push(await call("pay", { args: { amount: 300 } }));
    }
    expect(statuses).toEqual(["denied", "returned", "returned", "denied"]);
  });

  test("warns at once, and once, of a setting that no rule reads", async () => {
    const onWarning = vi.fn();
    const monitor = monitorOf(capped, { settings: { Limit: 10, limit: 10 }, onWarning });
    monitor.update({ settings: { limt: 5 } });
    const warnings = ["Limit", "limt"].map((name) => [
      `no rule of policy.dl reads the setting \`${name}\`; the nearest name that one reads is \`limit\``,
    ]);
    expect(onWarning.mock.calls).toEqual(warnings);
    await chat(monitor)("pay", { args: { amount: 1 } });
    expect(onWarning.mock.calls).toEqual(warnings);
  });

  test("lets a named guest sign in, with their taint", async () => {
    const monitor = monitorOf(strict);
    const call = chat(monitor);
    await call("read", { principal: "guest" });
    await expect(call("search")).rejects.toThrow("another principal");
    await expect(
      monitor.signIn({ conversation: "chat", principal: "bo" }, { principal: "bo" }),
    ).rejects.toThrow("another principal");
    const signIn = (principal) => monitor.signIn({ conversation: "chat", principal: "guest" }, { principal });
    await expect(signIn(undefined)).rejects.toThrow("`principal` is missing");
    const outcomes = await Promise.allSettled(["ana", "bo", "ana"].map(signIn));
    expect(outcomes.map(({ status }) => status)).toEqual(["fulfilled", "rejected", "fulfilled"]);
    expect([await call("search"), await call("publish")]).toEqual(["returned", "denied"]);
    await expect(call("search", { principal: "guest" })).rejects.toThrow("another principal");
  });

  test("gives a conversation with no principal to the first that is named", async () => {
    const call = chat(monitorOf(open));
    expect(await call("search", { principal: undefined })).toBe("denied");
    const claims = await Promise.allSettled(
      ["ana", "bo"].map((principal) => call("search", { principal, tenant: "acme" })),
    );
    expect(claims).toMatchObject([{ value: "returned" }, { status: "rejected" }]);
  });

  test("runs three refunds in ten parallel chats, through a new policy and closed sessions", async () => {
    const monitor = monitorOf(limited);
    const statuses = await Promise.all(
      Array.from({ length: 10 }, (_, at) => chat(monitor, `chat-${at}`)("refund")),
    );
    expect(statuses.filter((status) => status === "returned")).toHaveLength(3);
    await monitor.close();
    monitor.update({ policy: await compiled(`${threeADay}\n`) });
    expect(await chat(monitor)("refund")).toBe("denied");
    expect(await chat(monitorOf(limited))("refund")).toBe("returned");
  });

  test("waits for a functor, and a candidate's failure changes no verdict", async () => {
    const functors = { llm_check_fn: async (_, text) => Number(text === "hush") };
    const call = chat(monitorOf(judging, { functors }));
    expect([await call("read"), await call("search"), await call("publish")]).toEqual([
      "returned",
      "returned",
      "denied",
    ]);

    const onDifference = vi.fn();
    const broken = { llm_check_fn: async () => Promise.reject(new Error("down")) };
    const other = chat(monitorOf(open, { candidate: judging, functors: broken, onDifference }));
    expect([await other("read"), await other("publish")]).toEqual(["returned", "returned"]);
    expect(onDifference.mock.calls[0][0].candidate.reasons).toMatchObject([{ kind: "error" }]);
  });
});
