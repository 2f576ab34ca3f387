import { digest } from "../../adapters/core/text.ts";
import type { Place } from "../../frame/errors.ts";
import type { Report } from "./report.ts";
import type { Conversation } from "./session.ts";
import { Spool } from "./spool.ts";
import type { Turn } from "./turn.ts";

interface Thread extends Omit<Conversation, "turns"> {
  /** Their numbers in the spool. */
  readonly turns: number[];
  instructions?: string;
}

/** Gathers conversations that a log holds in pieces, among the pieces of others. */
export class Threads {
  readonly #report: Report;
  readonly #spool = new Spool<{ turn: Turn; place: Place }>();
  readonly #threads = new Map<string, Thread>();

  constructor(report: Report) {
    this.#report = report;
  }

  /** Adds a piece to the thread that is known as `key`, and from now on as `alias` too. */
  add(key: string, piece: Conversation, alias = key): void {
    const thread = this.#threads.get(key) ?? { ...piece, turns: [] };
    this.#threads.set(key, thread).set(alias, thread);
    for (const turn of piece.turns) {
      if (turn.kind === "speech" && turn.role === "system") {
        // Every request of a thread sends them again.
        const instructions = digest(turn.text);
        if (instructions === thread.instructions) continue;
        thread.instructions = instructions;
      }
      const timed = { ...turn, at: turn.at ?? piece.at };
      thread.turns.push(this.#spool.add({ turn: timed, place: this.#report.place }));
    }
  }

  *conversations(): Generator<Conversation> {
    for (const thread of new Set(this.#threads.values())) yield { ...thread, turns: this.#turns(thread) };
    this.#spool.close();
  }

  *#turns(thread: Thread): Generator<Turn> {
    for (const number of thread.turns) {
      const { turn, place } = this.#spool.get(number);
      this.#report.place = place;
      yield turn;
    }
  }
}
