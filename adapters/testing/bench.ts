// What the adapters' tests share: a scripted model, tools that note their calls, and a monitor that notes its decisions.
import { mkdtemp, rm } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { loadPolicy } from "../../compiler/index.ts";
import {
  type Caller,
  createMonitor,
  type Monitor,
  type MonitorOptions,
  recordInput,
} from "../core/public.ts";

export const policy = await loadPolicy(new URL("policy.dl", import.meta.url));

export const secret = "The merger closes in May";
export const tainted = "It depends on confidential information";
export const unattributed = "It depends on an unattributed input";

export type Args = Record<string, unknown>;
export type ScriptedCall = readonly [tool: string, args?: Args, id?: string];
/** A reply's text or its calls, or the provider's error. */
export type Turn = string | readonly ScriptedCall[] | Error;

export const readSecret: Turn = [["read_confidential"]];
export const draft: Turn = [["draft_summary"]];
export const publishOutside: Turn = [["publish", { destination: "external" }]];
export const deleteFile: Turn = [["delete", { file: "a" }]];

export async function temporaryFolder(): Promise<string> {
  const folder = await mkdtemp(join(tmpdir(), "sasy-adapter-"));
  onTestFinished(() => rm(folder, { recursive: true, force: true }));
  return folder;
}

let callCount = 0;

export class Script {
  /** Each request, as JSON. */
  readonly prompts: string[] = [];
  readonly #turns: Turn[];

  constructor(...turns: Turn[]) {
    this.#turns = turns;
  }

  get lastPrompt(): string | undefined {
    return this.prompts.at(-1);
  }

  next(prompt: unknown) {
    this.prompts.push(JSON.stringify(prompt));
    const turn = this.#turns.shift() ?? "Done";
    if (turn instanceof Error) throw turn;
    if (typeof turn === "string") return { text: turn, calls: [] };
    return {
      text: "",
      calls: turn.map(([tool, args = {}, id = `call_${++callCount}`]) => ({ id, tool, args })),
    };
  }
}

export type Handlers = Record<string, (args: Args) => unknown>;

const handlers: Handlers = {
  read_public: () => "The office opens at nine",
  read_confidential: () => secret,
  read_file: async () => {
    await recordInput({ text: secret, metadata: { label: "confidential" } });
    return "One page";
  },
  draft_summary: () => ({ words: 12 }),
  publish: () => "Published",
  approve: ({ fails }) => {
    if (fails) throw new Error("The approver is away");
    return "Approved";
  },
  pay: () => "Paid",
  delete: () => "Deleted",
  restart: () => "Restarted",
  log: () => "Logged",
  cancel_order: () => "Cancelled",
};

export class Bench {
  /** The handlers that ran, with their arguments. */
  readonly calls: [string, Args][] = [];
  /** The messages of each denial. */
  readonly denials: string[] = [];
  readonly warnings: string[] = [];
  readonly tools: Handlers = Object.fromEntries(
    Object.entries(handlers).map(([name, handler]) => [
      name,
      (args: Args) => {
        this.calls.push([name, args]);
        return handler(args);
      },
    ]),
  );
  readonly #options: MonitorOptions;
  monitor: Monitor;

  constructor(options: MonitorOptions = {}) {
    this.#options = {
      onWarning: (message) => this.warnings.push(message),
      onDecision: ({ verdict, reasons }) => {
        if (verdict === "deny") this.denials.push(...reasons.map(({ message }) => message));
      },
      ...options,
    };
    this.monitor = createMonitor(policy, this.#options);
  }

  get ran(): string[] {
    return this.calls.map(([name]) => name);
  }

  /** As a new process would find things. */
  async restart(): Promise<void> {
    await this.monitor.close();
    this.monitor = createMonitor(policy, this.#options);
  }

  messages(caller: Caller & { conversation: string }) {
    return this.monitor.withSession(caller, (session) => session.messages());
  }

  /** The texts of the tool results. */
  async results(caller: Caller & { conversation: string }) {
    return (await this.messages(caller)).filter(({ resultOf }) => resultOf).map(({ text }) => text);
  }

  openQuestions(caller: Caller & { conversation: string }) {
    return this.monitor.withSession(caller, (session) => session.openQuestions());
  }
}
