import { type Failure, failed } from "./failure.ts";
import { STEPS_A_MESSAGE } from "./meter.ts";
import { noRows, type Row } from "./row.ts";
import type { Sink } from "./row-set.ts";
import type { Scope } from "./scope.ts";
import { IndexedRows, type Store } from "./store.ts";
import type { GraphNode, MessageFacts } from "./world.ts";

/**
 * What a rule asks of one message alone, worked out at most once a message. A row starts with its message.
 * Messages never change, so rows are only appended.
 */
export interface View<R extends Row> extends Store<R> {
  /** Needs a view that was declared `byMessage`. */
  at(message: MessageFacts): readonly R[];
  /** The same by ID. An unknown one agrees with every message. */
  named(id: string | Failure): readonly R[];
}

export type Derive<R extends Row> = (out: Sink<R>, message: MessageFacts) => void;

const FREE_ROWS = 32;
const BYTES_A_ROW = 128;

/** Memory that is linear in what was recorded counts against no limit: a row for each character. */
function unearnedRows(rows: number, { contents, result, started, failure }: MessageFacts): number {
  const characters = contents.length + ((result ?? started ?? failure)?.args.length ?? 0);
  return Math.max(0, rows - FREE_ROWS - characters);
}

export class MessageView<R extends Row> extends IndexedRows<R> implements View<R>, Sink<R> {
  readonly #scope: Scope;
  readonly #derive: Derive<R>;
  readonly #rows: R[] = [];
  /** INVARIANT: `rows` holds the rows of exactly the messages before this one. */
  #next = 0;
  /** For each of those messages and for `next`, where its rows start. */
  readonly #starts: number[] | undefined;
  /** The rows of the later messages that were asked for. */
  #ahead: Map<MessageFacts, readonly R[]> | undefined;
  #derived: R[] | undefined;

  constructor(scope: Scope, derive: Derive<R>, byMessage: boolean) {
    super();
    this.#scope = scope;
    this.#derive = derive;
    this.#starts = byMessage ? [0] : undefined;
  }

  add(row: R): void {
    this.#scope.meter.spend(25);
    if (this.#derived) this.#derived.push(row);
    else this.#derived = [row];
  }

  all(): readonly R[] {
    const { meter, world } = this.#scope;
    const nodes = world.graph.nodes;
    if (this.#next < nodes.length)
      meter.catchUp(this.#next, nodes.length, STEPS_A_MESSAGE, (index) =>
        this.#append(nodes[index] as GraphNode),
      );
    return this.#rows;
  }

  at(message: MessageFacts): readonly R[] {
    const { index } = message;
    if (index === this.#next) return this.#append(message);
    if (index < this.#next) {
      const starts = this.#starts as number[];
      const start = starts[index] as number;
      const count = (starts[index + 1] as number) - start;
      return count === 0
        ? noRows
        : count === 1
          ? [this.#rows[start] as R]
          : this.#rows.slice(start, start + count);
    }
    this.#ahead ??= new Map();
    const rows = this.#ahead.get(message) ?? this.#rowsOf(message);
    this.#ahead.set(message, rows);
    return rows;
  }

  named(id: string | Failure): readonly R[] {
    if (failed(id)) return this.all();
    const message = this.#scope.world.graph.find(id);
    return message ? this.at(message) : noRows;
  }

  #append(message: MessageFacts): readonly R[] {
    const rows = this.#ahead?.get(message) ?? this.#rowsOf(message);
    this.#ahead?.delete(message);
    for (let at = 0; at < rows.length; at++) this.#rows.push(rows[at] as R);
    this.#starts?.push(this.#rows.length);
    this.#next++;
    return rows;
  }

  /** Nothing is kept until the rule has finished, so a limit leaves no half of a message behind. */
  #rowsOf(message: MessageFacts): readonly R[] {
    this.#derived = undefined;
    this.#derive(this, message);
    const rows: readonly R[] = this.#derived ?? noRows;
    if (rows.length > FREE_ROWS) this.#scope.meter.keep(BYTES_A_ROW * unearnedRows(rows.length, message));
    return rows;
  }
}
