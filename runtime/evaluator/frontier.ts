// The few rows of a view that can matter to a rule, however many share its key. The rule still tests each
// row that it is given, so giving more is never wrong.
import { type Bits, between, difference, highest } from "./bits.ts";
import type { Database } from "./database.ts";
import type { Truth } from "./failure.ts";
import { boundsOf, type Group, Groups, isWithin, type Range, type ViewRow, type Window } from "./groups.ts";
import { Lineage } from "./lineage.ts";
import type { Lookup } from "./lookup.ts";
import { doubtIn, type Row } from "./row.ts";
import type { Store } from "./store.ts";
import { thresholds } from "./thresholds.ts";

export interface FrontierRules<R extends ViewRow> {
  /** The columns that the rule binds. */
  readonly keys: readonly number[];
  /** One row follows another if it descends from it, or merely if it was recorded later. */
  readonly order: "ancestry" | "recording";
  /** What else two rows must share for the later one to speak for the earlier. */
  readonly kind?: (row: R) => Row;
}

export class Frontier<R extends ViewRow> {
  readonly #db: Database;
  readonly #view: Store<R>;
  readonly #rules: FrontierRules<R>;
  readonly #index: Lookup<R> | undefined;
  #crowd: { readonly groups: Groups<R>; readonly lineage: Lineage<R> } | undefined;

  constructor(db: Database, view: Store<R>, rules: FrontierRules<R>) {
    this.#db = db;
    this.#view = view;
    this.#rules = rules;
    this.#index = rules.keys.length > 0 ? view.by(...rules.keys) : undefined;
  }

  /** The rows that no other row of their kind follows. */
  latest(range: Range, keys: Row, window?: Window): Iterable<R> {
    const rows = this.#rowsUnder(keys);
    if (rows.length <= thresholds.frontierRows) return rows;
    const newest = rows[rows.length - 1] as R;
    const { order, kind } = this.#rules;
    if (order === "recording" && !kind && !doubtIn(newest) && isWithin(this.#db, newest[0], range, window))
      return [newest];
    return this.#descend(range, keys, window, undefined);
  }

  /** The rows for which `isSettled` is not certain. INVARIANT: with a row, it holds for all that the row follows. */
  unsettled(range: Range, keys: Row, isSettled: (row: R) => Truth, window?: Window): Iterable<R> {
    const rows = this.#rowsUnder(keys);
    return rows.length <= thresholds.frontierRows ? rows : this.#descend(range, keys, window, isSettled);
  }

  /** All the rows in the window. */
  recorded(range: Range, keys: Row, window: Window): Iterable<R> {
    return this.unsettled(range, keys, () => false, window);
  }

  #rowsUnder(keys: Row): readonly R[] {
    return this.#index ? this.#index.find(...keys) : this.#view.all();
  }

  /** Newest first, and lazily, since the rule may stop at any row. */
  *#descend(
    range: Range,
    keys: Row,
    window: Window | undefined,
    isSettled: ((row: R) => Truth) | undefined,
  ): Iterable<R> {
    if (!this.#crowd) {
      const groups = new Groups(this.#db, this.#view, this.#rules);
      this.#crowd = { groups, lineage: new Lineage(this.#db, groups) };
    }
    const { groups, lineage } = this.#crowd;
    const { meter } = this.#db;
    const byAncestry = this.#rules.order === "ancestry";
    // Every row of the session is in range, so sets help only to find what descends from what.
    const needsSets = range !== "session" || (byAncestry && window?.after === undefined);
    for (const group of groups.find(keys).reverse()) {
      const [from, to] = boundsOf(group, window);
      const inRange = needsSets && to - from > 1 ? lineage.within(range, group) : undefined;
      let left: Bits | undefined = inRange && between(inRange, from, to);
      for (
        let at = this.#next(group, left, from, to, range);
        at >= from;
        at = this.#next(group, left, from, at, range)
      ) {
        const row = group.rows[at] as R;
        const settled = isSettled?.(row) === true;
        if (!settled) yield row;
        const speaksForEarlier = settled || !isSettled;
        if (speaksForEarlier && !byAncestry) break;
        if (left === undefined) continue;
        left = speaksForEarlier ? difference(left, lineage.upTo(row[0], group), meter) : between(left, 0, at);
      }
    }
  }

  /** The place of the newest row that is left, or without a set of the newest in range before `to`. */
  #next({ rows }: Group<R>, left: Bits | undefined, from: number, to: number, range: Range): number {
    if (left !== undefined) return left === 0 ? -1 : highest(left);
    let at = to - 1;
    for (; at >= from && !isWithin(this.#db, (rows[at] as R)[0], range); at--) this.#db.step();
    return at;
  }
}
