// Tells the application of each decision, and of where the candidate policy would have decided otherwise.
import type { Decision } from "../../runtime/index.ts";
import type { Call, MonitorOptions } from "./options.ts";
import { messageOf } from "./text.ts";

export interface CheckRecord {
  readonly policy: string;
  readonly candidate: string | undefined;
  readonly milliseconds: number;
  /** Names the call, which an ask has checked twice. */
  readonly token: string;
}

/** How each of a policy's decisions came about. A denial that an adapter made has no entry. */
export const checkRecords = new WeakMap<Decision, CheckRecord>();

const rememberedDifferences = 1000;

export class Reporter {
  readonly #warn: (message: string) => void;
  readonly #differed = new Set<string>();

  constructor(warn: (message: string) => void) {
    this.#warn = warn;
  }

  async report(
    options: MonitorOptions,
    currentPolicy: string,
    decision: Decision,
    call: Call,
  ): Promise<void> {
    const { onDecision = [], observeOnly = false } = options;
    const record = checkRecords.get(decision);
    const details = {
      policy: record?.policy ?? currentPolicy,
      milliseconds: record?.milliseconds ?? 0,
      enforced: !observeOnly,
    };
    const listeners = typeof onDecision === "function" ? [onDecision] : onDecision;
    if (observeOnly && listeners.length === 0 && decision.verdict !== "allow")
      this.#warn(
        `the verdict on \`${call.tool}\` is ${decision.verdict}, and is not enforced: ${reasonsOf(decision)}`,
      );
    for (const listener of listeners)
      await this.#tell("onDecision", () => listener(structuredClone(decision), call, { ...details }));
    if (record !== undefined) await this.#reportDifference(options, record, decision, call);
  }

  async #reportDifference(
    { onDifference }: MonitorOptions,
    record: CheckRecord,
    decision: Decision,
    call: Call,
  ): Promise<void> {
    const { candidate, verdict, reasons, transforms } = decision;
    if (candidate === undefined || this.#differed.has(record.token)) return;
    if (this.#differed.size === rememberedDifferences) this.#differed.clear();
    this.#differed.add(record.token);
    if (onDifference === undefined) {
      const why = reasonsOf(candidate) || reasonsOf(decision) || "their transforms differ";
      this.#warn(
        `the verdict on \`${call.tool}\` is ${verdict}, and the candidate's is ${candidate.verdict}: ${why}`,
      );
      return;
    }
    const sides = structuredClone({
      current: { policy: record.policy, verdict, reasons, transforms },
      candidate: { policy: record.candidate ?? "", ...candidate },
    });
    await this.#tell("onDifference", () => onDifference(sides, call));
  }

  async #tell(name: string, listen: () => unknown): Promise<void> {
    try {
      await listen();
    } catch (error) {
      this.#warn(`\`${name}\` failed: ${messageOf(error)}`);
    }
  }
}

function reasonsOf({ reasons }: Decision): string {
  return reasons.map(({ message }) => message).join("; ");
}
