// Times and weighs a policy on one conversation that repeats a turn of four messages and a check.
import { turnsOf } from "../../compiler/testing/turns.ts";
import { received } from "../workloads/workload.ts";
import { requireDecided } from "./checks.ts";
import { bytesInUse, ownBytes } from "./memory.ts";
import { median } from "./statistics.ts";
import { load, type Subject } from "./subject.ts";

export interface NaturalCost {
  /** For each length, the mean of the medians of a check after each kind of result, in microseconds. */
  readonly checks: readonly number[];
  /** At the greatest length, in microseconds. */
  readonly firstCheck: number;
  readonly bytesPerMessage: number;
}

const messagesInTurn = 4;
const kindsOfTurn = 4;
const checksInRound = 48;

class Conversation {
  ownBytes = 0;
  turns = 0;
  readonly #subject: Subject;
  readonly #nextTurn: ReturnType<typeof turnsOf>;

  constructor(subject: Subject, messages: number) {
    this.#subject = subject;
    this.#nextTurn = turnsOf((message) => {
      this.ownBytes += ownBytes(message);
      return subject.record(received(message));
    });
    for (; this.turns < messages / messagesInTurn; this.turns++) this.#nextTurn();
  }

  /** Records a turn, and gives the microseconds of the check after it. */
  timeTurn(): number {
    const { action, inputs } = received(this.#nextTurn());
    this.turns++;
    const start = performance.now();
    const decision = this.#subject.check(action, inputs);
    const microseconds = (performance.now() - start) * 1000;
    requireDecided(decision);
    return microseconds;
  }
}

async function weighed(open: () => Subject, size: number): Promise<Omit<NaturalCost, "checks">> {
  const empty = await bytesInUse();
  const conversation = new Conversation(open(), size);
  const firstCheck = conversation.timeTurn();
  const bytes = (await bytesInUse()) - empty - conversation.ownBytes;
  return { firstCheck, bytesPerMessage: bytes / (conversation.turns * messagesInTurn) };
}

/** The lengths take turns, and a session is replaced once it is a fifth past its own. */
export async function timeNatural(
  policy: string,
  sizes: readonly number[],
  checks: number,
): Promise<NaturalCost> {
  const open = await load("sasy", policy);
  const warmUp = new Conversation(open(), 0);
  for (let count = 0; count < 3000; count++) warmUp.timeTurn();
  const weight = await weighed(open, sizes.at(-1) as number);
  const series = sizes.map((size) => ({
    size,
    conversation: undefined as Conversation | undefined,
    samples: Array.from({ length: kindsOfTurn }, (): number[] => []),
  }));
  for (let done = 0; done < checks; done += checksInRound) {
    for (const each of series) {
      if (!each.conversation || each.conversation.turns * messagesInTurn > 1.19 * each.size) {
        each.conversation = new Conversation(open(), each.size);
        each.conversation.timeTurn();
      }
      for (let count = 0; count < checksInRound; count++)
        each.samples[each.conversation.turns % kindsOfTurn]?.push(each.conversation.timeTurn());
    }
  }
  const costs = series.map(
    ({ samples }) => samples.reduce((total, times) => total + median(times), 0) / kindsOfTurn,
  );
  return { checks: costs, ...weight };
}
