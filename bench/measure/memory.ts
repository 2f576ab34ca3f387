// Weighs a session: the heap and typed arrays that stay reachable after garbage collection.
import { setImmediate } from "node:timers/promises";
import type { Message } from "../../runtime/index.ts";
import { type Proposal, type Setting, Workload } from "../workloads/workload.ts";
import { requireDecided } from "./checks.ts";
import { sum } from "./statistics.ts";
import { load, type Subject } from "./subject.ts";

/** All in bytes. */
export interface Weight {
  /** Beyond the message's own text, arguments and explicit inputs. */
  readonly perMessage: number;
  /** Absent where checks are too slow to make enough of them. */
  readonly perCheck?: number | undefined;
  /** What one more finished session leaves behind, for each of its messages. */
  readonly leftPerMessage: number;
}

const bytesInReference = 8;
const finishedSize = 20_000;
const checksWeighed = 50_000;

export async function bytesInUse(): Promise<number> {
  if (!globalThis.gc) throw new Error("weighing needs `node --expose-gc`");
  // Typed arrays are released a turn after the collection that finds them dead.
  for (let pass = 0; pass < 2; pass++) {
    globalThis.gc();
    await setImmediate();
  }
  const { heapUsed, arrayBuffers } = process.memoryUsage();
  return heapUsed + arrayBuffers;
}

/** The workloads' text is ASCII, which takes a byte a character. */
export function ownBytes({ text = "", toolCalls = [], resultOf, inputs = [] }: Message): number {
  const calls = resultOf ? [resultOf] : toolCalls;
  return (
    text.length + sum(calls.map(({ args }) => JSON.stringify(args).length)) + inputs.length * bytesInReference
  );
}

/** Fills a session, and brings every view up to date. */
function fill(subject: Subject, setting: Setting, size: number, seed: number) {
  const totals = { messages: 0, ownBytes: 0 };
  const workload = new Workload(setting, size, seed, (message) => {
    totals.messages++;
    totals.ownBytes += ownBytes(message);
    return subject.record(message);
  });
  workload.recordHistory();
  const proposals = Array.from({ length: 4 * workload.kinds }, () => workload.next());
  for (const { action, inputs } of proposals) requireDecided(subject.check(action, inputs));
  return { ...totals, proposals };
}

async function weighChecks(subject: Subject, proposals: readonly Proposal[]): Promise<number> {
  let made = 0;
  const checkMany = (count: number): void => {
    for (const end = made + count; made < end; made++) {
      const { action, inputs } = proposals[made % proposals.length] as Proposal;
      subject.check({ tool: action.tool, args: { ...(action.args as object), call: made } }, inputs);
    }
  };
  // These fill the bounded caches, and let the engine compile the hot code.
  checkMany(checksWeighed / 2);
  const settled = await bytesInUse();
  checkMany(checksWeighed);
  return ((await bytesInUse()) - settled) / checksWeighed;
}

async function weighLive(open: () => Subject, setting: Setting, size: number, seed: number) {
  const empty = await bytesInUse();
  const subject = open();
  const { messages, ownBytes, proposals } = fill(subject, setting, size, seed);
  const perMessage = ((await bytesInUse()) - empty - ownBytes) / messages;

  // A check on a random graph can take milliseconds.
  const perCheck = setting.shape === "random" ? undefined : await weighChecks(subject, proposals);
  // Keeps the session reachable until it has been weighed.
  subject.record({ role: "user" });
  return { perMessage, perCheck };
}

export async function weigh(setting: Setting, size: number): Promise<Weight> {
  const open = await load("sasy", setting.policy);
  const live = await weighLive(open, setting, size, 1);
  const afterOne = await bytesInUse();
  // In a function of its own, since a suspended one keeps its temporaries.
  const messages = ((): number => fill(open(), setting, finishedSize, 2).messages)();
  return { ...live, leftPerMessage: ((await bytesInUse()) - afterOne) / messages };
}
