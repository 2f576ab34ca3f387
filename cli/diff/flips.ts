import type { Action, Decision, RuleLocation, Verdict } from "../../runtime/index.ts";
import { checksIn } from "../../runtime/log/checks.ts";
import type { Progress } from "../progress.ts";
import type { Moment } from "../query/evaluate.ts";
import { actionsOf } from "../sessions/describe.ts";
import type { SessionFile } from "../sessions/file.ts";
import { changesBetween, type Drift } from "./drift.ts";
import type { Side } from "./side.ts";

/** A rule that holds for an action under one policy and not under the other. */
export interface Cause {
  readonly rule: RuleLocation | undefined;
  /** `no longer blocks: "…"`, `now allows` and the like. */
  readonly change: string;
}

export interface Flip {
  readonly file: string;
  readonly line: number;
  readonly session: string | undefined;
  readonly action: Action;
  /** The action's place in its batch, if it is in one. */
  readonly index: number | undefined;
  readonly old: Decision;
  readonly new: Decision;
  readonly causes: readonly Cause[];
}

interface Judgement {
  readonly side: Side;
  readonly decision: Decision;
}

const strictness: Readonly<Record<Verdict, number>> = { allow: 0, ask: 1, deny: 2 };
const effects = { block: "blocks", ask: "asks", error: "fails" } as const;

export class Comparison {
  readonly flips: Flip[] = [];
  readonly drifts = new Map<string, Drift>();
  decisions = 0;
  readonly #old: Side;
  readonly #new: Side;

  constructor(old: Side, changed: Side) {
    this.#old = old;
    this.#new = changed;
  }

  add({ file, events, lines }: SessionFile, progress: Progress): void {
    const replays = [this.#old.decide(events), this.#new.decide(events)];
    for (const check of checksIn(events)) {
      const [before, after] = replays.map((replay): readonly Decision[] => replay.next().value.decisions);
      const line = lines[check.index] ?? 0;
      for (const [index, action] of actionsOf(check.event).entries()) {
        const [old, changed] = [before?.[index], after?.[index]];
        this.decisions += 1;
        if (old === undefined || changed === undefined) continue;
        if (old.verdict === changed.verdict) {
          for (const change of changesBetween(old, changed)) this.#count(change, file, line);
          continue;
        }
        const causes = causesOf(
          { side: this.#old, decision: old },
          { side: this.#new, decision: changed },
          check,
          index,
        );
        const place = { file, line, session: check.session.name, index: check.event.actions && index };
        this.flips.push({ ...place, action, old, new: changed, causes });
      }
      progress.update(() => `${this.decisions} compared, now at ${file}:${line}`);
    }
  }

  #count(change: string, file: string, line: number): void {
    const drift = this.drifts.get(change) ?? { change, count: 0, file, line };
    drift.count += 1;
    this.drifts.set(change, drift);
  }
}

/** What makes the stricter decision so: its reasons, and the allow rules that match only on the other side. */
function causesOf(old: Judgement, changed: Judgement, moment: Moment, index: number): Cause[] {
  const loosened = strictness[changed.decision.verdict] < strictness[old.decision.verdict];
  const [strict, lenient] = loosened ? [old, changed] : [changed, old];
  const [strictTense, lenientTense] = loosened ? ["no longer", "now"] : ["now", "no longer"];
  const { verdict, reasons } = strict.decision;

  const causes = reasons.flatMap(({ kind, message, rule }): Cause[] => {
    if (kind === "unlisted" || kind === "anonymous" || (kind === "ask" && verdict !== "ask")) return [];
    const change = `${strictTense} ${effects[kind]}: ${JSON.stringify(message)}`;
    return [{ rule: rule && strict.side.locate(rule), change }];
  });
  if (reasons.some(({ kind }) => kind === "unlisted")) {
    for (const rule of lenient.side.allowRules(moment, index)) {
      causes.push({ rule: lenient.side.locate(rule), change: `${lenientTense} allows` });
    }
  }
  return causes.length > 0 ? causes : [{ rule: undefined, change: "no single rule" }];
}
