// For each message, the set of a view's rows that its ancestry holds.
import { type Bits, including, newBytesIn, sectionOf, union } from "./bits.ts";
import type { Database } from "./database.ts";
import type { Group, Groups, Range, ViewRow } from "./groups.ts";
import { STEPS_A_MESSAGE } from "./meter.ts";
import { thresholds } from "./thresholds.ts";
import type { GraphNode, MessageFacts } from "./world.ts";

export class Lineage<R extends ViewRow> {
  readonly #db: Database;
  readonly #groups: Groups<R>;
  /** The rows of each message's proper ancestors. */
  readonly #behind: (Bits | undefined)[] = [];
  /** The same with its own. */
  readonly #through: (Bits | undefined)[] = [];
  #nextRow = 0;
  #bytes = 0;
  #session: Bits | undefined = 0;
  #rowsInSession = 0;

  constructor(db: Database, groups: Groups<R>) {
    this.#db = db;
    this.#groups = groups;
  }

  /** The places among the group's rows of those in the range, unless the cap has left them unknown. */
  within(range: Range, { number }: Group<R>): Bits | undefined {
    if (range === "session") {
      const all = this.#wholeSession();
      return all && sectionOf(all, number);
    }
    const sets = range === "context" ? this.#through : this.#behind;
    let found: Bits = 0;
    for (const { index } of typeof range === "string" ? this.#db.current : [range]) {
      this.#reach(index);
      const set = sets[index];
      if (set === undefined) return undefined;
      found = union(found, sectionOf(set, number), this.#db.meter);
    }
    return found;
  }

  /** The same for a message of such a range, and its ancestors. */
  upTo({ index }: MessageFacts, { number }: Group<R>): Bits {
    return sectionOf(this.#through[index] as Bits, number);
  }

  #wholeSession(): Bits | undefined {
    const rows = this.#groups.update();
    const { meter } = this.#db;
    this.#reach(rows.at(-1)?.[0].index ?? -1);
    meter.catchUp(this.#rowsInSession, rows.length, STEPS_A_MESSAGE, (at) => {
      const set = this.#through[(rows[at] as R)[0].index];
      const all = this.#session;
      this.#session = set === undefined || all === undefined ? undefined : union(set, all, meter);
      this.#rowsInSession++;
    });
    return this.#session;
  }

  #reach(last: number): void {
    if (last < this.#through.length) return;
    const rows = this.#groups.update();
    const { meter, world } = this.#db;
    meter.catchUp(this.#through.length, last + 1, STEPS_A_MESSAGE, (index) => {
      const message = world.graph.nodes[index] as GraphNode;
      // A message with many rows has earned the room for each.
      const earned = thresholds.lineageBytesPerMessage * Math.max(index, this.#nextRow);
      const behind = this.#bytes > thresholds.lineageBytes + earned ? undefined : this.#inherited(message);
      let through = behind;
      for (; rows[this.#nextRow]?.[0] === message; this.#nextRow++) {
        if (through !== undefined)
          through = including(through, this.#groups.members[this.#nextRow] as number);
      }
      this.#bytes += newBytesIn(behind ?? 0) + newBytesIn(through ?? 0);
      this.#behind.push(behind);
      this.#through.push(through);
    });
  }

  #inherited({ base, rest }: GraphNode): Bits | undefined {
    let set = base ? this.#through[base.index] : 0;
    for (const input of rest) {
      const theirs = this.#through[input.index];
      if (set === undefined || theirs === undefined) return undefined;
      set = union(set, theirs, this.#db.meter);
    }
    return set;
  }
}
