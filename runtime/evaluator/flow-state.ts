import {
  type Bits,
  between,
  difference,
  has,
  highest,
  including,
  membersOf,
  type Summary,
  summarise,
  union,
} from "./bits.ts";
import { type Failure, failed, type Truth } from "./failure.ts";
import type { FlowRows } from "./flow-rows.ts";
import type { Meter } from "./meter.ts";
import { doubtIn, noRows, type Row, truthOf } from "./row.ts";
import { RowSet } from "./row-set.ts";
import type { GraphNode, MessageFacts } from "./world.ts";

/** What the states of one flow share. */
export interface Filling {
  readonly meter: Meter;
  readonly rows: FlowRows;
  /** The message whose moves are running. */
  readonly filling: GraphNode | undefined;
  /** States feed each other in a circle, so the moves run until none has changed. */
  readonly repeats: boolean;
  hasChanged: boolean;
  /** Makes sure that the states know the message. While its moves run, they hold what is found so far. */
  reach(message: MessageFacts): void;
}

/** The rows that a message stops: those that have, in `columns`, one of the rows that `stopsAt` gives. */
export type Stop = readonly [columns: readonly number[], stopsAt: (message: MessageFacts) => readonly Row[]];

export interface FlowIndex<R extends Row> {
  /** The message's rows that agree with the keys. */
  at(message: MessageFacts, ...keys: unknown[]): readonly R[];
}

/** One relation of a flow. Its rows leave out the message's own column. */
export class FlowState<R extends Row> {
  sets: Bits[] = [];
  readonly #flow: Filling;
  #changes: Map<unknown, Summary<Bits>> | undefined;

  constructor(flow: Filling) {
    this.#flow = flow;
  }

  forget(): void {
    this.sets = [];
    this.#changes = undefined;
  }

  at(message: MessageFacts): readonly R[] {
    const set = this.#setAt(message);
    return set === 0 ? noRows : this.#rowsNumbered(membersOf(set));
  }

  /** The same rows, for a rule that may stop at any. A row may come both as certain and as doubtful. */
  *newestFirst(message: MessageFacts): Iterable<R> {
    for (let left = this.#setAt(message); left !== 0; ) {
      const number = highest(left);
      yield this.#flow.rows.at(number) as R;
      left = between(left, 0, number);
    }
  }

  /** Whether the message has any row. */
  holds(message: MessageFacts): Truth {
    const set = this.#setAt(message);
    return set !== 0 && (!doubtIn(this.#flow.rows.at(highest(set))) || truthOf(this.at(message)));
  }

  by(...columns: number[]): FlowIndex<R> {
    return {
      at: (message, ...keys) => {
        const set = this.#setAt(message);
        if (set === 0) return noRows;
        const candidates = this.#flow.rows.agreeing(columns, keys);
        this.#flow.meter.spend(candidates.length);
        return this.#rowsNumbered(candidates.filter((number) => has(set, number)));
      },
    };
  }

  // The moves, which fill the state at the flow's current message.

  /** Takes the rows that `source` has at any input. INVARIANT: it is this state's only move. */
  receive(source: FlowState<R>): void {
    const { base, rest } = this.#flow.filling as GraphNode;
    if (base) {
      this.#include(this.sets[base.index] as Bits);
      this.#include(source.sets[base.index] as Bits);
    }
    for (const input of rest) this.#include(source.sets[input.index] as Bits);
  }

  receiveLast(source: FlowState<R>): void {
    const { base, rest } = this.#flow.filling as GraphNode;
    const last = rest.at(-1) ?? base;
    if (last) this.#include(source.sets[last.index] as Bits);
  }

  add(rows: readonly R[]): void {
    if (rows.length > 0) this.#update(this.#with(this.#current(), rows, undefined));
  }

  /** Takes the rows of another state, if the message passes `test`, less those that it stops. */
  take(source: FlowState<R>, test?: (message: MessageFacts) => Truth, ...stops: Stop[]): void {
    let set = source.#current();
    const open = set !== 0 && (test?.(this.#flow.filling as GraphNode) ?? true);
    if (open === false) return;
    for (const stop of stops) set = this.#without(set, stop);
    this.#include(failed(open) ? this.#doubted(set, open) : set);
  }

  /** Takes what `change`, which reads no message, makes of each row of another state. */
  takeChanged<From extends Row>(
    source: FlowState<From>,
    change: NoInfer<(...row: From) => readonly R[]>,
    test?: (message: MessageFacts) => Truth,
  ): void {
    const from = source.#current();
    const open = from !== 0 && (test?.(this.#flow.filling as GraphNode) ?? true);
    if (open === false) return;
    const set = summarise(from, this.#summaryOf(change));
    this.#include(failed(open) ? this.#doubted(set, open) : set);
  }

  #summaryOf<From extends Row>(change: (...row: From) => readonly R[]): Summary<Bits> {
    this.#changes ??= new Map();
    const known = this.#changes.get(change);
    if (known) return known;
    const { rows, meter } = this.#flow;
    const images: (readonly number[] | undefined)[] = [];
    const imageOf = (number: number): readonly number[] => {
      const row = rows.at(number) as From;
      images[number] ??= change(...row).map((made) => rows.numberOf(made, doubtIn(row)));
      return images[number];
    };
    const summary: Summary<Bits> = {
      ofLeaf: (leaf, start) => {
        let set: Bits = 0;
        for (const number of membersOf(leaf, start))
          for (const image of imageOf(number)) set = including(set, image);
        return set;
      },
      join: (first, second) => union(first, second, meter),
    };
    this.#changes.set(change, summary);
    return summary;
  }

  #without(set: Bits, [columns, stopsAt]: Stop): Bits {
    const { filling, rows, meter } = this.#flow;
    let left = set;
    for (const stop of stopsAt(filling as MessageFacts)) {
      const doubt = doubtIn(stop);
      const candidates = rows.agreeing(columns, stop.slice(0, columns.length));
      meter.spend(candidates.length);
      for (const number of candidates) {
        const row = rows.at(number);
        // A row that is unknown in these columns cannot be told from the stop, and is doubtful already.
        if (!has(left, number) || columns.some((column) => failed(row[column]))) continue;
        left = difference(left, including(0, number), meter);
        if (doubt) left = including(left, rows.numberOf(row, doubt));
      }
    }
    return left;
  }

  #doubted(set: Bits, doubt: Failure): Bits {
    const rows = membersOf(set).map((number) => this.#flow.rows.at(number));
    return this.#with(0, rows, doubt);
  }

  #with(set: Bits, rows: readonly Row[], doubt: Failure | undefined): Bits {
    this.#flow.meter.spend(rows.length);
    let grown = set;
    for (const row of rows) grown = including(grown, this.#flow.rows.numberOf(row, doubt));
    return grown;
  }

  #current(): Bits {
    return this.sets[(this.#flow.filling as MessageFacts).index] as Bits;
  }

  #include(set: Bits): void {
    if (set !== 0) this.#update(union(this.#current(), set, this.#flow.meter));
  }

  #update(set: Bits): void {
    const flow = this.#flow;
    // Equal sets need not be one object.
    if (flow.repeats) flow.hasChanged ||= difference(set, this.#current(), flow.meter) !== 0;
    this.sets[(flow.filling as MessageFacts).index] = set;
  }

  #setAt(message: MessageFacts): Bits {
    this.#flow.reach(message);
    return this.sets[message.index] as Bits;
  }

  #rowsNumbered(numbers: readonly number[]): readonly R[] {
    const { rows, meter } = this.#flow;
    meter.spend(numbers.length);
    const found = numbers.map((number) => rows.at(number) as R);
    if (!rows.anyDoubt || found.length < 2) return found;
    const distinct = new RowSet<R>(meter);
    for (const row of found) distinct.add([...row] as Row as R);
    return distinct.rows;
  }
}
