// What every adapter must do, run through its real framework.
import { readdir, readFile } from "node:fs/promises";
import { join } from "node:path";
import { setImmediate } from "node:timers/promises";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import { replay } from "../../runtime/index.ts";
import type { Caller, MonitorOptions } from "../core/public.ts";
import { fileStore } from "../file/index.ts";
import {
  Bench,
  deleteFile,
  draft,
  policy,
  publishOutside,
  readSecret,
  Script,
  secret,
  type Turn,
  tainted,
  temporaryFolder,
  unattributed,
} from "./bench.ts";
import { type AgentPlan, type Framework, type Input, summary } from "./framework.ts";
import { answers, picture, Shop, textPart } from "./shop.ts";

const ana = { conversation: "first", principal: "ana" };
const consent = "Deleting needs a person's consent";

async function replayedVerdicts(bench: Bench, folder: string) {
  await bench.monitor.close();
  const [file] = (await readdir(folder)).filter((name) => name.endsWith(".jsonl"));
  const lines = (await readFile(join(folder, file), "utf8")).trimEnd().split("\n");
  return [
    ...replay(
      policy,
      lines.map((line) => JSON.parse(line)),
    ),
  ].map(({ decision }) => decision.verdict);
}

export function scenarios(framework: Framework): void {
  describe.each(framework.streams ? ["whole", "streamed"] : ["whole"])("with replies %s", (replies) => {
    function start(
      turns: Turn[],
      options: MonitorOptions = {},
      plan: Partial<AgentPlan> = {},
      bench = new Bench(options),
    ) {
      const script = new Script(...turns);
      const chat = framework.chat(bench, replies === "streamed");
      onTestFinished(() => bench.monitor.close());
      const say = (input: Input = "Go", caller: Caller = ana) => chat(input, { script, ...plan }, caller);
      return { bench, script, say };
    }

    async function run(...parameters: Parameters<typeof start>) {
      const started = start(...parameters);
      await started.say();
      return started;
    }

    describe("information flow", () => {
      test("run A: public work may be published outside", async () => {
        const { bench } = await run([[["read_public"]], draft, publishOutside]);
        expect(bench.ran).toEqual(["read_public", "draft_summary", "publish"]);
        expect(bench.warnings).toEqual([]);
      });

      test("run B: confidential work may not, and the model hears why and goes on", async () => {
        const { bench, script } = await run([readSecret, draft, publishOutside, [["read_public"]]]);
        expect(bench.ran).toEqual(["read_confidential", "draft_summary", "read_public"]);
        expect(bench.denials).toEqual([tainted]);
        expect(script.prompts[3]).toContain(`${tainted} (Suggestion: Publish it internally)`);
        expect(bench.warnings).toEqual([]);
      });

      test("run B': it may be published inside", async () => {
        const { bench } = await run([readSecret, draft, [["publish", { destination: "internal" }]]]);
        expect(bench.calls.at(-1)).toEqual(["publish", { destination: "internal" }]);
      });

      test("a call does not depend on a call of the same reply, and the next reply depends on both", async () => {
        const { bench } = await run([
          [["read_confidential"], ["publish", { destination: "external" }]],
          publishOutside,
        ]);
        expect(bench.ran.toSorted()).toEqual(["publish", "read_confidential"]);
        expect(bench.denials).toEqual([tainted]);
      });

      test("a later turn keeps the taint, and a second task does not take it on", async () => {
        const { bench, say } = await run([readSecret, "Read", publishOutside]);
        await say("Publish it");
        expect(bench.denials).toEqual([tainted]);
        await run([publishOutside], {}, {}, bench);
        expect(bench.ran).toEqual(["read_confidential", "publish"]);
        expect(bench.warnings).toEqual([]);
      });

      test("trimming sheds nothing", async () => {
        const { bench, script } = await run([readSecret, draft, publishOutside], {}, { history: "trimmed" });
        expect(script.prompts[2]).not.toContain(secret);
        expect(bench.denials).toEqual([tainted]);
        expect(bench.ran).not.toContain("publish");
      });

      test.each([
        ["read_confidential", [tainted]],
        ["read_public", []],
      ])("a summary after %s has that ancestry, and is not the user's", async (tool, denials) => {
        const { bench, script, say } = await run(
          [[[tool]], "Read", publishOutside],
          {},
          { history: "summarised" },
        );
        await say("Publish it");
        expect(script.prompts[2]).toContain(summary);
        expect(script.prompts[2]).not.toContain(tool);
        expect(bench.denials).toEqual(denials);
        expect(bench.ran.includes("publish")).toBe(denials.length === 0);
        const messages = await bench.messages(ana);
        expect(messages.filter(({ role }) => role === "user").map(({ text }) => text)).toEqual([
          "Go",
          "Publish it",
        ]);
      });

      test("a further input of a tool counts", async () => {
        const { bench } = await run([[["read_file"]], publishOutside]);
        expect(bench.ran).toEqual(["read_file"]);
        expect(bench.denials).toEqual([tainted]);
      });
    });

    describe("sub-agents", () => {
      const call = (name: string) => [name, { request: "Over to you" }] as const;

      test("a parallel branch that never saw the secret may publish, and their supervisor may not", async () => {
        const subAgents = {
          email: new Script(readSecret, [["publish", { destination: "external", by: "email" }]]),
          calendar: new Script(draft, draft, draft, [
            ["publish", { destination: "external", by: "calendar" }],
          ]),
        };
        const { bench } = await run([[call("email"), call("calendar")], publishOutside], {}, { subAgents });
        expect(bench.calls.filter(([tool]) => tool === "publish").map(([, { by }]) => by)).toEqual([
          "calendar",
        ]);
        expect(bench.ran.indexOf("read_confidential")).toBeLessThan(bench.ran.indexOf("publish"));
        expect(bench.denials).toEqual([tainted, tainted]);
        expect(bench.warnings).toEqual([]);
      });

      test("a sub-agent has its caller's ancestry, and the hand-over is not the user's", async () => {
        const subAgents = { email: new Script(publishOutside) };
        const { bench } = await run([readSecret, [call("email")]], {}, { subAgents });
        expect(bench.ran).toEqual(["read_confidential"]);
        expect(subAgents.email.lastPrompt).toContain(tainted);
        expect((await bench.messages(ana)).find(({ text }) => text === "Over to you")?.role).toBe("agent");
      });
    });

    describe("the record", () => {
      test("holds a result, with the handler's own value, only for a call that ran and returned", async () => {
        const { bench } = await run([readSecret, draft, publishOutside, [["approve", { fails: true }]]]);
        const messages = await bench.messages(ana);
        expect(messages.flatMap(({ resultOf, text }) => (resultOf ? [[resultOf.tool, text]] : []))).toEqual([
          ["read_confidential", secret],
          ["draft_summary", '{"words":12}'],
        ]);
        expect(messages.flatMap(({ failureOf }) => failureOf?.tool ?? [])).toEqual(["approve"]);
        expect(messages.flatMap(({ startOf }) => startOf?.tool ?? [])).toEqual(bench.ran);
      });

      test("grows by three messages a call, and names few inputs for each", async () => {
        const { bench } = await run(Array(6).fill(draft));
        const messages = (await bench.messages(ana)).filter(({ role }) => role !== "system");
        expect(messages).toHaveLength(2 + 3 * 6);
        expect(Math.max(...messages.map(({ inputs = [] }) => inputs.length))).toBe(2);
      });

      test("an approval that failed, or was for something else, is no evidence", async () => {
        const { bench, script } = await run([
          [["approve", { request: "1", fails: true }]],
          [["approve", { request: "2" }]],
          [["pay", { request: "1" }]],
          [["pay", { request: "2" }]],
        ]);
        expect(script.prompts[1]).toContain("The approver is away");
        expect(bench.calls.filter(([tool]) => tool === "pay")).toEqual([["pay", { request: "2" }]]);
      });
    });

    describe("an MCP result", () => {
      const lookUp: Turn = [["get_order", { id: "7" }]];
      const cancel: Turn = [["cancel_order", { id: "7" }]];

      describe.each(Object.keys(answers))("with %s", (shape) => {
        test.each([
          ["shipped", ["The order has shipped"]],
          ["open", []],
        ])("is the order itself, whose status %s decides", async (status, denials) => {
          const { bench } = await run([lookUp, cancel], {}, { mcp: new Shop(answers[shape]({ status })) });
          expect((await bench.results(ana))[0]).toBe(JSON.stringify({ status }));
          expect(bench.denials).toEqual(denials);
          expect(bench.ran).toEqual(denials.length > 0 ? [] : ["cancel_order"]);
          expect(bench.warnings).toEqual([]);
        });
      });

      test("has its text parts as lines, keeps the rest as metadata, and is recorded once", async () => {
        const content = [textPart("Order 7"), picture, textPart("is on its way")];
        const rest = { structuredContent: { status: "shipped" }, _meta: { trace: "t1" } };
        const { bench } = await run([lookUp], {}, { mcp: new Shop({ content, ...rest }) });
        const results = (await bench.messages(ana)).filter(({ role }) => role === "tool");
        expect(results).toMatchObject([{ text: "Order 7\nis on its way", resultOf: { tool: "get_order" } }]);
        expect(JSON.parse(results[0].metadata)).toEqual({ content: [picture], ...rest });
      });

      test("that is an error is a failure", async () => {
        const mcp = new Shop({ content: [textPart("No such order")], isError: true });
        const { bench } = await run([lookUp], {}, { mcp });
        expect((await bench.messages(ana)).filter(({ role }) => role === "tool")).toMatchObject([
          { text: "No such order", failureOf: { tool: "get_order" } },
        ]);
      });
    });

    describe("conversations", () => {
      test("concurrent ones share nothing, even with equal call IDs", async () => {
        const bench = new Bench();
        const turns = (read: string): Turn[] => [
          [[read, {}, "a"]],
          [["publish", { destination: "external", read }, "b"]],
        ];
        await Promise.all(
          ["read_confidential", "read_public"].map((read) =>
            start(turns(read), {}, {}, bench).say("Go", { ...ana, conversation: read }),
          ),
        );
        expect(bench.calls.filter(([tool]) => tool === "publish").map(([, { read }]) => read)).toEqual([
          "read_public",
        ]);
        expect(JSON.stringify(await bench.messages({ ...ana, conversation: "read_public" }))).not.toContain(
          secret,
        );
      });

      test("messages from another are unattributed, and bring no evidence", async () => {
        const pay: Turn = [["pay", { request: "1" }]];
        const { bench, say } = await run([[["approve", { request: "1" }]], "Approved", publishOutside, pay]);
        await say("Carry on", { ...ana, conversation: "second" });
        expect(bench.ran).toEqual(["approve"]);
        expect(bench.denials).toEqual([unattributed, "No approval matches"]);
        expect(bench.warnings).toEqual([expect.stringContaining("another SASY session")]);
      });

      test("a stored one keeps its taint through a restart", async () => {
        const { bench, say } = await run([readSecret, "Read", publishOutside, draft], {
          store: fileStore(await temporaryFolder()),
        });
        await bench.restart();
        await say("Publish it");
        expect(bench.ran).toEqual(["read_confidential", "draft_summary"]);
        expect(bench.denials).toEqual([tainted]);
      });

      test("a stored one replays to the same decisions", async () => {
        const folder = await temporaryFolder();
        const { bench } = await run([readSecret, deleteFile, publishOutside], {
          store: fileStore(folder),
          onAsk: () => true,
        });
        expect(await replayedVerdicts(bench, folder)).toEqual(["allow", "ask", "ask", "deny"]);
      });

      test("each call is logged and reported once", async () => {
        const folder = await temporaryFolder();
        const heard: string[] = [];
        const { bench } = await run([readSecret, draft, publishOutside], {
          store: fileStore(folder),
          onDecision: ({ verdict }, { tool }) => heard.push(`${verdict} ${tool}`),
        });
        expect(heard).toEqual(["allow read_confidential", "allow draft_summary", "deny publish"]);
        expect(await replayedVerdicts(bench, folder)).toEqual(["allow", "allow", "deny"]);
      });

      test("one whose record is gone is denied", async () => {
        const { bench, say } = await run([readSecret, "Read", draft]);
        await bench.restart();
        await say("Draft it");
        expect(bench.ran).toEqual(["read_confidential"]);
        expect(bench.denials).toEqual([expect.stringContaining("The record of this conversation is gone")]);
      });

      test("roles come with each request", async () => {
        const { bench, say } = start([[["restart", { turn: 1 }]], "Done", [["restart", { turn: 2 }]]]);
        await say("Restart", { ...ana, roles: ["admin"] });
        await say("Again", ana);
        expect(bench.calls).toEqual([["restart", { turn: 1 }]]);
      });

      test("another principal is turned away before the model is called", async () => {
        const { script, say } = await run(["Hello"]);
        await expect(say("Go on", { ...ana, principal: "bo" })).rejects.toThrow("another principal");
        expect(script.prompts).toHaveLength(1);
      });

      test("a principal that was not found is denied", async () => {
        const { bench, say } = start([draft]);
        await say("Go", { ...ana, principal: undefined });
        expect(bench.ran).toEqual([]);
        expect(bench.denials).toHaveLength(1);
      });
    });

    describe("asks", () => {
      test.each([true, false])("onAsk answers %s", async (approved) => {
        const asks: unknown[] = [];
        const { bench, script } = await run([deleteFile], { onAsk: (ask) => asks.push(ask) > 0 && approved });
        expect(asks).toMatchObject([{ ...ana, tool: "delete", args: { file: "a" }, reasons: [consent] }]);
        expect(bench.ran).toEqual(approved ? ["delete"] : []);
        expect(script.lastPrompt).toContain(approved ? "Deleted" : "Approval was refused");
        expect(await bench.openQuestions(ana)).toEqual([]);
      });

      test("a yes that comes after the run was stopped runs nothing", async () => {
        const stop = new AbortController();
        let heard = false;
        async function onAsk(_, { signal }) {
          stop.abort();
          await setImmediate();
          heard = signal.aborted;
          return true;
        }
        const { bench, say } = start([deleteFile], { onAsk }, { signal: stop.signal });
        await Promise.allSettled([say()]);
        await vi.waitFor(() => expect([heard, bench.denials]).toEqual([true, ["The run was stopped"]]));
        expect(await bench.openQuestions(ana)).toEqual([]);
        await bench.monitor.close();
        expect(bench.ran).toEqual([]);
      });

      if (!framework.pauses) {
        test("with nobody to ask, it blocks", async () => {
          const { bench, script } = await run([deleteFile]);
          expect(bench.ran).toEqual([]);
          expect(script.lastPrompt).toContain("nobody can be asked");
        });
        return;
      }

      test.each([true, false])("the framework's flow answers %s, after a restart", async (approved) => {
        const { bench, script, say } = start([readSecret, deleteFile, publishOutside], {
          store: fileStore(await temporaryFolder()),
        });
        expect(await say()).toBe(true);
        expect(bench.ran).toEqual(["read_confidential"]);
        expect(await bench.openQuestions(ana)).toMatchObject([{ reasons: [consent] }]);
        await bench.restart();
        expect(await say({ approved })).toBe(false);
        expect(bench.ran).toEqual(approved ? ["read_confidential", "delete"] : ["read_confidential"]);
        expect(script.lastPrompt?.includes("Deleted")).toBe(approved);
        expect(bench.denials.at(-1)).toBe(tainted);
        expect(await bench.openQuestions(ana)).toEqual([]);
        expect(bench.warnings).toEqual([]);
      });

      test("a finished call of the same reply does not run again, and the next such call asks anew", async () => {
        const { bench, say } = await run([[["read_public"], ["delete", { file: "a" }]], deleteFile]);
        expect(await say({ approved: true })).toBe(true);
        expect(bench.ran).toEqual(["read_public", "delete"]);
      });

      test("an approval does not outweigh a denial that came meanwhile", async () => {
        let frozen = "no";
        const { bench, script, say } = await run([deleteFile], { facts: () => [["frozen", frozen]] });
        frozen = "yes";
        await say({ approved: true });
        expect(bench.ran).toEqual([]);
        expect(bench.denials).toContain("The files are frozen");
        expect(script.lastPrompt).toContain("did not run.\\n- The files are frozen");
      });
    });

    describe("an error's message goes to the application, and not to the model", () => {
      const password = "postgres://app:hunter2@db";
      const fail = () => {
        throw new Error(`No route to ${password}`);
      };

      /** Fails once, at the first write that holds the text. */
      async function storeFailingAt(text: string) {
        const store = fileStore(await temporaryFolder());
        let failed = false;
        const watched =
          (step) =>
          (...args) => {
            const lines = step(...args);
            if (failed || !JSON.stringify(lines).includes(text)) return lines;
            failed = true;
            fail();
          };
        const { open } = store;
        store.open = async (...args) => {
          const log = await open.apply(store, args);
          const update = log.update.bind(log);
          return Object.assign(log, {
            update: (seen, step, ...rest) => update(seen, watched(step), ...rest),
          });
        };
        return store;
      }

      test.each([
        ["facts", draft, () => ({ facts: fail })],
        ["onAsk", deleteFile, () => ({ onAsk: fail })],
        ["a transform", [["log"]], () => ({ transforms: { redact: fail } })],
        ["the store, at the check", draft, async () => ({ store: await storeFailingAt("startOf") })],
      ])("from %s", async (_, turn, options) => {
        const { bench, script, say } = start([turn], await options());
        // A store that has failed may end the run.
        await Promise.allSettled([say()]);
        expect(bench.ran).toEqual([]);
        expect(script.lastPrompt).toContain("was denied and did not run");
        expect(script.prompts.join()).not.toContain("hunter2");
        expect(bench.denials).toEqual([expect.stringContaining(password)]);
        expect(bench.warnings.join()).toContain(password);
      });

      test.each([
        ["at a result", [readSecret], secret],
        ["in a sub-agent", [[["email", { request: "Over to you" }]]], "Sent"],
      ])("from the store, %s", async (_, turns, text) => {
        const plan = { subAgents: { email: new Script("Sent") } };
        const { bench, script, say } = start(turns, { store: await storeFailingAt(text) }, plan);
        await Promise.allSettled([say()]);
        expect(script.prompts).toHaveLength(2);
        expect(script.lastPrompt).not.toMatch(new RegExp(`hunter2|${text}`));
        expect(bench.warnings.join()).toContain(password);
      });
    });

    describe("options", () => {
      test("facts reach the policy", async () => {
        const { bench } = await run([draft, [["read_public"]]], {
          facts: async ({ tool }) => [["frozen", tool === "draft_summary" ? "yes" : "no"]],
        });
        expect(bench.ran).toEqual(["read_public"]);
      });

      test("a check that fails is not tried again", async () => {
        const facts = vi.fn(() => []).mockRejectedValueOnce(new Error("Busy"));
        const { bench } = await run([draft], { facts });
        expect([bench.ran, facts.mock.calls.length]).toEqual([[], 1]);
        expect(bench.denials).toEqual([expect.stringContaining("Busy")]);
      });

      test("observing decides and records, and neither blocks nor asks", async () => {
        const { bench } = await run([readSecret, publishOutside, deleteFile], { observeOnly: true });
        expect(bench.ran).toEqual(["read_confidential", "publish", "delete"]);
        expect(bench.denials).toEqual([tainted]);
        expect((await bench.messages(ana)).flatMap(({ resultOf }) => resultOf?.tool ?? [])).toEqual(
          bench.ran,
        );
      });

      test("a transform is applied, and one that is missing denies", async () => {
        const log: Turn = [["log", { line: "card 4242" }]];
        const applied = await run([log], { transforms: { redact: () => ({ line: "card ****" }) } });
        expect(applied.bench.calls).toEqual([["log", { line: "card ****" }]]);
        const missing = await run([log]);
        expect(missing.bench.ran).toEqual([]);
        expect(missing.script.lastPrompt).toContain("`redact`");
      });

      const { providerTool } = framework;
      if (providerTool === undefined) return;

      test("a provider-run tool is refused before the model is called, unless it is accepted by name", async () => {
        const { script, say } = start([], {}, { search: true });
        await expect(say()).rejects.toThrow(`\`${providerTool}\` cannot be checked`);
        expect(script.prompts).toEqual([]);
        const { bench } = await run([draft], { unchecked: [providerTool] }, { search: true });
        expect(bench.ran).toEqual(["draft_summary"]);
        expect(bench.warnings).toEqual([expect.stringContaining(providerTool)]);
      });
    });
  });
}
