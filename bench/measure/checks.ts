// Times checks and records at several lengths of session.
import type { Decision, Message } from "../../runtime/index.ts";
import { type Setting, Workload } from "../workloads/workload.ts";
import { type CheckTimes, median, Samples } from "./statistics.ts";
import { type Evaluator, load, type Subject } from "./subject.ts";

export interface Series {
  readonly evaluator: Evaluator;
  readonly size: number;
}

/** All times are in microseconds. */
export interface Timing extends Series, CheckTimes {
  /** The mean over a session's history, garbage collection included. */
  readonly record: number;
  /** The check that catches up on the whole history. */
  readonly firstCheck: number;
}

const checksInRound = 200;
/** A series whose checks are slow gets fewer of them. */
const microsecondsInRound = 50_000;
const warmUpRounds = 15;
const warmUpSize = 1000;

let sessionsOpened = 0;

/** Sessions of one size, each replaced once it has outgrown that size. */
class Trial {
  readonly #open: () => Subject;
  readonly #setting: Setting;
  readonly #series: Series;
  readonly #samples = new Samples();
  readonly #records: number[] = [];
  readonly #firstChecks: number[] = [];
  #current: { subject: Subject; workload: Workload; checksLeft: number } | undefined;

  constructor(open: () => Subject, setting: Setting, series: Series) {
    this.#open = open;
    this.#setting = setting;
    this.#series = series;
  }

  round(): void {
    let spent = 0;
    for (let count = 0; count < checksInRound && spent < microsecondsInRound; count++) {
      if (!this.#current?.checksLeft) this.#current = this.#load();
      this.#current.checksLeft--;
      const { kind, microseconds } = timeCheck(this.#current.subject, this.#current.workload);
      this.#samples.add(kind, microseconds);
      spent += microseconds;
    }
  }

  #load(): { subject: Subject; workload: Workload; checksLeft: number } {
    const subject = this.#open();
    let messages = 0;
    let milliseconds = 0;
    const workload = new Workload(this.#setting, this.#series.size, ++sessionsOpened, (message: Message) => {
      const start = performance.now();
      const id = subject.record(message);
      milliseconds += performance.now() - start;
      messages++;
      return id;
    });
    workload.recordHistory();
    this.#records.push((milliseconds * 1000) / messages);
    this.#firstChecks.push(timeFirstChecks(subject, workload));
    return { subject, workload, checksLeft: workload.checks };
  }

  timing(): Timing {
    const [record, firstCheck] = [median(this.#records), median(this.#firstChecks)];
    return { ...this.#series, ...this.#samples.summary(), record, firstCheck };
  }
}

function timeCheck(subject: Subject, workload: Workload): { kind: string; microseconds: number } {
  const { kind, action, inputs } = workload.next();
  const start = performance.now();
  const decision = subject.check(action, inputs);
  const microseconds = (performance.now() - start) * 1000;
  requireDecided(decision);
  return { kind, microseconds };
}

/** A view catches up when it is first read, and each kind of check may be the first to read one. */
function timeFirstChecks(subject: Subject, workload: Workload): number {
  let total = 0;
  for (let count = 0; count < workload.kinds; count++) total += timeCheck(subject, workload).microseconds;
  return total;
}

/** A check that gave up is quick for the wrong reason. */
export function requireDecided({ reasons }: Decision): void {
  const error = reasons.find(({ kind }) => kind === "error");
  if (error) throw new Error(`a check failed: ${error.message}`);
}

/** The series take turns, so that whatever else the machine does falls on all alike. */
export async function timeChecks(
  setting: Setting,
  series: readonly Series[],
  checks: number,
): Promise<Timing[]> {
  const trials: Trial[] = [];
  const warmUps = new Map<Evaluator, Trial>();
  for (const each of series) {
    const open = await load(each.evaluator, setting.policy);
    trials.push(new Trial(open, setting, each));
    warmUps.set(each.evaluator, new Trial(open, setting, { ...each, size: warmUpSize }));
  }
  for (let round = 0; round < warmUpRounds; round++) for (const trial of warmUps.values()) trial.round();
  for (let done = 0; done < checks; done += checksInRound) for (const trial of trials) trial.round();
  return trials.map((trial) => trial.timing());
}
