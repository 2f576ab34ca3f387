// The rows of a view, sorted into groups, for the frontiers and totals of a key that has many.
import { SECTION_SPAN } from "./bits.ts";
import type { Database } from "./database.ts";
import { Keys } from "./keys.ts";
import { Index } from "./lookup.ts";
import { STEPS_A_MESSAGE } from "./meter.ts";
import { doubtIn, type Row } from "./row.ts";
import type { Store } from "./store.ts";
import type { MessageFacts } from "./world.ts";

export type ViewRow = readonly [message: MessageFacts, ...unknown[]];

/** Where a rule looks for messages. A message stands for its own proper ancestors. */
export type Range = "session" | "ancestors" | "context" | MessageFacts;

/** Only the messages whose place in the session lies strictly between these. */
export interface Window {
  readonly after?: number;
  readonly before?: number;
}

export function isWithin(db: Database, message: MessageFacts, range: Range, window?: Window): boolean {
  if (window && (message.index <= (window.after ?? -1) || message.index >= (window.before ?? Infinity)))
    return false;
  if (range === "ancestors") return db.isAncestor(message);
  if (range === "context") return db.isInContext(message);
  return range === "session" || db.dependsOn(range, message);
}

export interface Group<R extends ViewRow> {
  readonly number: number;
  /** In the order recorded. Either all are doubtful or none is. */
  readonly rows: R[];
}

/** The places among the group's rows of the first one in the window, and of the first one after it. */
export function boundsOf({ rows }: Group<ViewRow>, window: Window | undefined): [from: number, to: number] {
  const firstFrom = (place: number): number => {
    let [low, high] = [0, rows.length];
    while (low < high) {
      const middle = (low + high) >>> 1;
      if ((rows[middle] as ViewRow)[0].index < place) low = middle + 1;
      else high = middle;
    }
    return low;
  };
  const { after, before } = window ?? {};
  return [
    after === undefined ? 0 : firstFrom(after + 1),
    before === undefined ? rows.length : firstFrom(before),
  ];
}

export interface Grouping<R extends ViewRow> {
  /** The columns that callers bind. */
  readonly keys: readonly number[];
  /** What else the rows of one group have in common. */
  readonly kind?: ((row: R) => Row) | undefined;
  /** Rows of one group that give the same here count as one. */
  readonly identity?: ((row: R) => Row) | undefined;
  /** Rows of different messages always differ. */
  readonly differByMessage?: boolean | undefined;
}

export class Groups<R extends ViewRow> {
  /** For each row of the view, its number in a set that has a section for each group. */
  readonly members: number[] = [];
  readonly #db: Database;
  readonly #view: Store<R>;
  readonly #grouping: Grouping<R>;
  readonly #keys = new Keys();
  readonly #byKind = new Map<unknown, Group<R>>();
  readonly #byIdentity = new Map<unknown, number>();
  /** Each group, then its keys. */
  readonly #entries: Row[] = [];
  readonly #index: Index<Row>;

  constructor(db: Database, view: Store<R>, grouping: Grouping<R>) {
    this.#db = db;
    this.#view = view;
    this.#grouping = grouping;
    const columns = grouping.keys.map((_, place) => place + 1);
    this.#index = new Index({ all: () => this.#entries }, columns);
  }

  /** The view's rows, each of which then has its member. */
  update(): readonly R[] {
    const rows = this.#view.all();
    if (this.members.length < rows.length) {
      this.#db.meter.catchUp(this.members.length, rows.length, STEPS_A_MESSAGE, (at) => {
        this.members.push(this.#enter(rows[at] as R, rows[at]?.[0] !== rows[at - 1]?.[0]));
      });
    }
    return rows;
  }

  /** The groups that agree with the keys, the oldest first. */
  find(keys: Row): Group<R>[] {
    this.update();
    const entries = keys.length === 0 ? this.#entries : this.#index.find(...keys);
    this.#db.meter.spend(entries.length);
    return entries.map((entry) => entry[0] as Group<R>);
  }

  #enter(row: R, isNewMessage: boolean): number {
    const { keys, kind, identity, differByMessage } = this.#grouping;
    const values = keys.map((column) => row[column]);
    const key = this.#keys.of([values, kind?.(row), doubtIn(row)]);
    let group = this.#byKind.get(key);
    if (!group) {
      group = { number: this.#byKind.size, rows: [] };
      this.#byKind.set(key, group);
      this.#entries.push([group, ...values]);
    }
    const member = group.number * SECTION_SPAN + group.rows.length;
    if (identity) {
      if (differByMessage && isNewMessage) this.#byIdentity.clear();
      const own = this.#keys.of([group.number, identity(row)]);
      const known = this.#byIdentity.get(own);
      if (known !== undefined) return known;
      this.#byIdentity.set(own, member);
    }
    group.rows.push(row);
    return member;
  }
}
