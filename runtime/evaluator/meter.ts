import type { CheckLimits } from "./limits.ts";

/** How many steps pass between two looks at the limits. */
const STRIDE = 128;
/** How much text functors may read between two looks at the clock. */
const CHARACTERS_A_LOOK = 16_384;
/** A message that takes less is too quick for the clock to tell. */
const SLOW_MESSAGE_MILLISECONDS = 2;

/** Counts a check's work, time and memory, and throws once it is past a limit. */
export class Meter {
  /** For modules of interface 1, which do not say which texts their rules made. */
  readonly chargesAllText: boolean;
  readonly #limits: CheckLimits;
  #pending = 0;
  #spent = 0;
  #read = 0;
  #held = 0;
  #kept = 0;
  /** 0 until the first look, so that a short check never reads the clock. */
  #startedAt = 0;

  constructor(limits: CheckLimits, chargesAllText = false) {
    this.#limits = limits;
    this.chargesAllText = chargesAllText;
  }

  restart(): void {
    this.#pending = this.#spent = this.#read = this.#held = this.#startedAt = 0;
  }

  spend(steps: number): void {
    this.#pending += steps;
    if (this.#pending > STRIDE) this.look();
  }

  /** To be called before an operation whose time depends on the length of a text. */
  read(characters: number): void {
    this.#read += characters;
    if (this.#read > CHARACTERS_A_LOOK) this.look();
  }

  look(): void {
    this.#spent += this.#pending;
    this.#pending = this.#read = 0;
    const now = Date.now();
    this.#startedAt ||= now;
    this.#enforce(this.#spent, now - this.#startedAt);
  }

  /** Memory that is taken until the check ends. */
  hold(bytes: number): void {
    this.#held += bytes;
    if (this.#held > this.#limits.bytes) throw this.#outOfMemory();
  }

  /** Memory that is taken for as long as the session lives, or with a negative count given back. */
  keep(bytes: number): void {
    if (this.#kept + bytes > this.#limits.bytes) throw this.#outOfMemory();
    this.#kept += bytes;
  }

  /**
   * Works in the messages from `from` up to `to`, each under limits of its own. The check pays only for the
   * steps past `allowance` and for slow messages. So a long backlog of ordinary messages is never denied,
   * and any other stops between two messages, where the next check goes on.
   */
  catchUp(from: number, to: number, allowance: number, workIn: (index: number) => void): void {
    const pending = this.#pending;
    const read = this.#read;
    const held = this.#held;
    let spent = this.#spent;
    let elapsed = this.#startedAt === 0 ? undefined : Date.now() - this.#startedAt;
    try {
      for (let index = from; index < to; index++) {
        this.restart();
        workIn(index);
        if (this.#startedAt === 0) continue;
        const excess = this.#spent + this.#pending - allowance;
        const took = Date.now() - this.#startedAt;
        if (excess <= 0 && took < SLOW_MESSAGE_MILLISECONDS) continue;
        spent += Math.max(0, excess);
        elapsed = (elapsed ?? 0) + took;
        this.#enforce(spent, elapsed);
      }
    } finally {
      this.#pending = pending;
      this.#read = read;
      this.#held = held;
      this.#spent = spent;
      this.#startedAt = elapsed === undefined ? 0 : Date.now() - elapsed;
    }
  }

  #enforce(spent: number, elapsed: number): void {
    const { work, milliseconds } = this.#limits;
    if (spent > work) throw new RangeError(`it passed the work limit of ${work} steps`);
    if (elapsed > milliseconds) throw new RangeError(`it passed the time limit of ${milliseconds} ms`);
  }

  #outOfMemory(): RangeError {
    return new RangeError(`it passed the memory limit of ${this.#limits.bytes} bytes`);
  }
}

/** The steps that a rule about one message may take on it without the check paying. */
export const STEPS_A_MESSAGE = 4096;
