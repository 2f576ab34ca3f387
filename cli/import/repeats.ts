import { createHash } from "node:crypto";
import type { LoggedCall, Turn } from "./turn.ts";

/** Providers make their IDs at random. A shorter one, such as `call_1`, may be in every conversation. */
export function isUnique(id: string | undefined): id is string {
  return id !== undefined && id.length >= 16;
}

/** The same for a call as the model made it and as a later request repeats it. */
export function keyOf({ id, tool, args }: LoggedCall): string {
  return JSON.stringify(isUnique(id) ? [id] : [id, tool, args]);
}

/** In a log of requests, each repeats the history before it. This knows the calls that were seen already. */
export class Repeats {
  readonly #seen = new Set<string>();

  /** Returns a function that takes one conversation's turns in order. The calls of a response are always new. */
  follow(): (turn: Turn, isResponse: boolean) => Turn {
    const prompts = createHash("sha256");
    return (turn, isResponse) => {
      if (turn.kind === "result") return turn;
      if (turn.role === "user") prompts.update(turn.text);
      const calls = turn.calls.map((call) => {
        const hash = isUnique(call.id) ? createHash("sha256") : prompts.copy();
        const key = hash.update(keyOf(call)).digest().toString("latin1", 0, 12);
        const repeated = !isResponse && this.#seen.has(key);
        this.#seen.add(key);
        return { ...call, repeated };
      });
      return { ...turn, calls };
    };
  }
}
