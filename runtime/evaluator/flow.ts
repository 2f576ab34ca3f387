import { advance, type Clock, emptyClock, keysOf, merge } from "../graph/clock.ts";
import { type Failure, failed, type Truth } from "./failure.ts";
import { doubtIn, keyOf, noRows, type Row } from "./row.ts";
import { RowSet } from "./row-set.ts";
import { type Lifetime, type Scope, versionOf } from "./scope.ts";
import type { GraphNode, MessageFacts } from "./world.ts";

/** Rows that travel along edges. They leave out the message's own column. */
export interface Flow<R extends Row> {
  at(message: MessageFacts): readonly R[];
}

export interface FlowRules<R extends Row> {
  /** The rows that start at a message. */
  starts(message: MessageFacts): readonly R[];
  /** Whether a message lets every row through unchanged. */
  passes?(message: MessageFacts): Truth;
  /** What else a message makes of one row that reaches it. */
  changes?(message: MessageFacts, row: R): readonly R[];
}

/** Numbers the distinct rows and keeps a persistent set of numbers a message, shared while unchanged. */
export class RowFlow<R extends Row> implements Flow<R> {
  readonly #scope: Scope;
  readonly #lifetime: Lifetime;
  readonly #rules: FlowRules<R>;
  #version = -1;
  /** The union over each message's inputs, kept apart from its own set so that `inherit` can reuse it. */
  #received: Clock[] = [];
  #passed: Clock[] = [];
  readonly #rows: R[] = [];
  readonly #numbers = new Map<unknown, number>();
  #anyDoubt = false;

  constructor(scope: Scope, lifetime: Lifetime, rules: FlowRules<R>) {
    this.#scope = scope;
    this.#lifetime = lifetime;
    this.#rules = rules;
  }

  at(message: MessageFacts): readonly R[] {
    const version = versionOf(this.#scope, this.#lifetime);
    if (version !== this.#version) {
      this.#version = version;
      this.#received = [];
      this.#passed = [];
    }
    const { index } = message as GraphNode;
    if (index >= this.#passed.length) this.#catchUp(index);
    const rows = this.#rowsIn(this.#passed[index] as Clock);
    if (!this.#anyDoubt) return rows;
    const distinct = new RowSet<R>(this.#scope.meter);
    for (const row of rows) distinct.add([...row] as Row as R);
    return distinct.rows;
  }

  #catchUp(last: number): void {
    const received = this.#received;
    const passed = this.#passed;
    const { meter, world } = this.#scope;
    meter.aside(() => {
      while (passed.length <= last) {
        const message = world.graph.nodes[passed.length] as GraphNode;
        const base = message.base?.index;
        let set = base === undefined ? emptyClock : merge(received[base] as Clock, passed[base] as Clock);
        for (const input of message.rest) set = merge(set, passed[input.index] as Clock);
        meter.restart();
        passed.push(this.#transfer(message, set));
        received.push(set);
      }
    });
  }

  #transfer(message: MessageFacts, received: Clock): Clock {
    const { starts, passes, changes } = this.#rules;
    let set = emptyClock;
    if (received !== emptyClock) {
      const open = passes?.(message) ?? false;
      if (open === true) set = received;
      else if (failed(open)) set = this.#withRows(set, this.#rowsIn(received), open);
      if (changes)
        for (const row of this.#rowsIn(received))
          set = this.#withRows(set, changes(message, row), doubtIn(row));
    }
    return this.#withRows(set, starts(message), undefined);
  }

  #rowsIn(set: Clock): readonly R[] {
    return set === emptyClock ? noRows : keysOf(set).map((number) => this.#rows[number] as R);
  }

  #withRows(set: Clock, rows: readonly R[], doubt: Failure | undefined): Clock {
    let grown = set;
    for (const found of rows) {
      const row = doubt ? ([...found.slice(0, -1), doubt] as Row as R) : found;
      // Each cause of doubt is kept, so that the one reported comes from the message's own ancestry.
      const cause = doubtIn(row)?.message;
      const key = cause === undefined ? keyOf(row) : `?${keyOf([row, cause]) as string}`;
      let number = this.#numbers.get(key);
      if (number === undefined) {
        number = this.#rows.push(row) - 1;
        this.#numbers.set(key, number);
        this.#anyDoubt ||= doubtIn(row) !== undefined;
      }
      this.#scope.meter.spend(1);
      grown = advance(grown, number, 1);
    }
    return grown;
  }
}
