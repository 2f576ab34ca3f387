import { fork } from "node:child_process";
import { once } from "node:events";
import { fileURLToPath } from "node:url";
import { describe, expect, onTestFinished, test } from "vitest";
import { project } from "../../cli/testing/project.ts";
import { nodeScript } from "../../runtime/testing/bundle.ts";
import { deskSource, publish, refund, secret, wire } from "../../runtime/testing/desk.ts";
import { storeFailure } from "../../runtime/testing/store-suite.ts";
import { serverPrograms, startCluster } from "./testing/cluster.ts";
import { databaseUrl, emptySchema } from "./testing/database.ts";

/** Two processes that open one new session at once. Each is a function that calls a method there. */
function replicas(url) {
  const module = fileURLToPath(new URL("testing/replica.ts", import.meta.url));
  const script = nodeScript(project().folder, deskSource, module);
  return Promise.all(
    [1, 2].map(async () => {
      const child = fork(script, [url], { execArgv: [] });
      onTestFinished(() => void child.kill());
      const exited = once(child, "exit").then(([status]) => [{ error: `the replica exited with ${status}` }]);
      const reply = async () => {
        const [{ result, error }] = await Promise.race([once(child, "message"), exited]);
        if (error) throw new Error(error);
        return result;
      };
      await reply();
      return (...call) => {
        child.send(call);
        return reply();
      };
    }),
  );
}

describe.skipIf(!databaseUrl)("two processes on one session", () => {
  test("see each other's taint, and get one order and the same IDs", async () => {
    const both = await replicas((await emptySchema()).url);
    const [a, b] = both;
    const draft = await b("record", { role: "assistant", inputs: [await a("record", secret)] });
    expect((await a("check", publish, [draft])).verdict).toBe("deny");
    for (let turn = 0; turn < 20; turn++) {
      const ids = await Promise.all(
        both.map((call, who) =>
          call("recordEvents", [
            { role: "user", text: `${turn} from ${who}` },
            { role: "user", text: `${turn}` },
          ]),
        ),
      );
      expect(ids[0][1]).toBe(ids[1][1]);
    }
    const messages = await a("messages");
    expect(messages).toHaveLength(2 + 20 * 3);
    expect(await b("messages")).toEqual(messages);
  });

  test("race to refund an order, and exactly one may", async () => {
    const both = await replicas((await emptySchema()).url);
    for (let order = 0; order < 50; order++) {
      const decisions = await Promise.all(both.map((call) => call("begin", refund(`${order}`), [])));
      const outcomes = decisions.map(({ verdict, reasons }) => reasons[0]?.message ?? verdict);
      expect(outcomes.sort()).toEqual(["This order has been refunded", "allow"]);
    }
  });

  test("answer each other's questions, and race for the approval", async () => {
    const both = await replicas((await emptySchema()).url);
    const [a, b] = both;
    const { id } = await a("begin", wire, []);
    expect(await b("openQuestions")).toMatchObject([{ id }]);
    await b("answer", id, { approved: true, by: "bo" });
    const decisions = await Promise.all(both.map((call) => call("begin", wire, [])));
    expect(decisions.map(({ verdict }) => verdict).sort()).toEqual(["allow", "ask"]);
  });

  test.skipIf(!serverPrograms)("are denied while the database is down, and go on after it", async () => {
    const cluster = await startCluster();
    const [a, b] = await replicas(cluster.url);
    for (const mode of ["immediate", "fast"]) {
      const read = await a("record", { ...secret, key: mode });
      const draft = await a("record", { role: "assistant", inputs: [read] });
      cluster.stop(mode);
      expect(await b("begin", refund(mode), [])).toMatchObject(storeFailure("ECONNREFUSED"));
      await expect(b("record", secret)).rejects.toThrow("StoreError");
      cluster.start();
      expect(await b("check", publish, [draft])).toMatchObject({ reasons: [{ kind: "block" }] });
      expect((await b("begin", refund(mode), [])).verdict).toBe("allow");
      expect(await a("begin", refund(mode), [])).toMatchObject({ reasons: [{ kind: "block" }] });
    }
  });
});
