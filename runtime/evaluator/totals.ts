// Aggregates over the rows of a view. The set of rows in an ancestry is persistent, and each of its
// branches remembers its tally, so a check adds up only what is new.
import {
  type Bits,
  between,
  difference,
  including,
  LEAF_SPAN,
  membersOf,
  type Summary,
  summarise,
} from "./bits.ts";
import type { Database } from "./database.ts";
import { addExactly, type ExactSum } from "./exact-sum.ts";
import { doubtOf, type Failure, failed, type Truth } from "./failure.ts";
import { boundsOf, type Group, Groups, isWithin, type Range, type ViewRow, type Window } from "./groups.ts";
import { Lineage } from "./lineage.ts";
import type { Lookup } from "./lookup.ts";
import { doubtIn, noRows, type Row, truthOf } from "./row.ts";
import { RowSet } from "./row-set.ts";
import type { Store } from "./store.ts";
import { thresholds } from "./thresholds.ts";
import type { MessageFacts } from "./world.ts";

export interface Tally<Part extends Row> {
  readonly count: number;
  readonly sum: ExactSum;
  /** A part that comes first in the order. */
  readonly best: Part | undefined;
  /** Where the two halves of the rows tie for first place. */
  readonly ties: readonly [Tally<Part>, Tally<Part>] | undefined;
}

export const emptyTally: Tally<never> = { count: 0, sum: 0, best: undefined, ties: undefined };

/** The parts that tie for first place. */
export function bestRows<Part extends Row>(tally: Tally<Part>): Part[] {
  const rows: Part[] = [];
  const waiting = [tally];
  for (let next = waiting.pop(); next; next = waiting.pop()) {
    if (next.ties) waiting.push(...next.ties);
    else if (next.best) rows.push(next.best);
  }
  return rows;
}

export interface TotalsRules<R extends ViewRow, Part extends Row> {
  /** The columns that the rule binds. */
  readonly keys: readonly number[];
  /** What the aggregate ranges over, its target first. */
  readonly part: (row: R) => Part;
  /** Which rows are known to give different parts: any two, or those of different messages. */
  readonly distinct?: "rows" | "messages";
  readonly sums?: true;
  /** For `min` and `max`. */
  readonly order?: (a: Part, b: Part) => number;
  readonly keepsTies?: true;
}

type Messages = readonly (readonly [id: string, doubt?: Failure | undefined])[];

/** Narrows a window to the proper ancestors of some messages, or to the rest. */
export interface Cuts extends Window {
  readonly behind?: Messages;
  readonly notBehind?: Messages;
}

interface GroupTotals<Part extends Row> extends Summary<Tally<Part>> {
  /** The places of all the group's rows, as far as they have been asked for. */
  all: Bits;
  size: number;
}

export class Totals<R extends ViewRow, Part extends Row> {
  readonly #db: Database;
  readonly #view: Store<R>;
  readonly #rules: TotalsRules<R, Part>;
  readonly #index: Lookup<R> | undefined;
  #crowd: { readonly groups: Groups<R>; readonly lineage: Lineage<R> } | undefined;
  readonly #ofGroups: GroupTotals<Part>[] = [];

  constructor(db: Database, view: Store<R>, rules: TotalsRules<R, Part>) {
    this.#db = db;
    this.#view = view;
    this.#rules = rules;
    this.#index = rules.keys.length > 0 ? view.by(...rules.keys) : undefined;
  }

  /** The tally of the rows in range, unless one is doubtful. `doubt` makes them all so. */
  of(range: Range, keys: Row, window?: Cuts, doubt?: Failure): Tally<Part> | Failure {
    const rows = this.#index ? this.#index.find(...keys) : this.#view.all();
    const known =
      rows.length > thresholds.totalsRows && !doubt ? this.#fromSets(range, keys, window) : undefined;
    return known ?? this.#fromRows(rows, range, window, doubt);
  }

  /** Of two sets of rows that have none in common. */
  plus(first: Tally<Part> | Failure, second: Tally<Part> | Failure): Tally<Part> | Failure {
    return failed(first) ? first : failed(second) ? second : this.#join(first, second);
  }

  /** Rows among which is one that comes first in the order. INVARIANT: a part's second element is its row. */
  leading(range: Range, keys: Row, window?: Window): readonly R[] {
    const rows = this.#index ? this.#index.find(...keys) : this.#view.all();
    const tally =
      rows.length > thresholds.totalsRows && !keys.some(failed)
        ? this.#fromSets(range, keys, window)
        : undefined;
    if (!tally) return rows;
    return tally.best ? [tally.best[1] as R] : noRows;
  }

  #fromRows(
    rows: readonly R[],
    range: Range,
    window: Cuts | undefined,
    doubt: Failure | undefined,
  ): Tally<Part> | Failure {
    const { part, distinct } = this.#rules;
    const seen = distinct === "rows" ? undefined : new RowSet<Row>(this.#db.meter);
    let tally: Tally<Part> = emptyTally;
    for (let at = rows.length - 1; at >= 0; at--) {
      const row = rows[at] as R;
      this.#db.step();
      if (!isWithin(this.#db, row[0], range, window)) continue;
      const isKept = window ? this.#survives(row[0], window) : true;
      if (isKept === false) continue;
      if (doubt) return doubt;
      const own = part(row);
      const ownDoubt = doubtIn(row) ?? doubtOf(isKept);
      if (ownDoubt && (!seen || own.some(failed))) return ownDoubt;
      if (seen) seen.add([...own, ownDoubt]);
      else tally = this.#join(tally, this.#single(own));
    }
    for (const row of seen?.rows ?? []) {
      const rowDoubt = doubtIn(row);
      if (rowDoubt) return rowDoubt;
      tally = this.#join(tally, this.#single(row as Part));
    }
    return tally;
  }

  /** Nothing where the rows must be looked at one by one after all. */
  #fromSets(range: Range, keys: Row, window: Cuts | undefined): Tally<Part> | undefined {
    const { keys: columns, part, distinct } = this.#rules;
    if (!this.#crowd) {
      const identity = distinct === "rows" ? undefined : part;
      const groups = new Groups(this.#db, this.#view, {
        keys: columns,
        identity,
        differByMessage: !!distinct,
      });
      this.#crowd = { groups, lineage: new Lineage(this.#db, groups) };
    }
    let tally: Tally<Part> = emptyTally;
    for (const group of this.#crowd.groups.find(keys)) {
      const totals = this.#totalsOf(group);
      const inRange = range === "session" ? totals.all : this.#crowd.lineage.within(range, group);
      if (inRange === undefined) return undefined;
      const set = window ? this.#cut(inRange, group, window, this.#crowd.lineage) : inRange;
      if (set === undefined) return undefined;
      if (set === 0) continue;
      if (doubtIn(group.rows[0] as R)) return undefined;
      tally = summarise(set, totals);
    }
    return tally;
  }

  #survives(message: MessageFacts, { behind, notBehind = [] }: Cuts): Truth {
    const isBehind = (later: Messages): Truth => {
      this.#db.meter.spend(later.length);
      return truthOf(
        later.filter(([id]) => this.#db.dependsOn(this.#db.message(id) as MessageFacts, message)),
      );
    };
    const [kept, dropped] = [behind ? isBehind(behind) : true, isBehind(notBehind)];
    return kept !== false && dropped !== true && (doubtOf(kept, dropped) ?? true);
  }

  #cut(whole: Bits, group: Group<R>, cuts: Cuts, lineage: Lineage<R>): Bits | undefined {
    if (cuts.behind?.some(doubtIn) || cuts.notBehind?.some(doubtIn)) return undefined;
    const { meter } = this.#db;
    const without = (set: Bits | undefined, later: Messages): Bits | undefined =>
      later.reduce<Bits | undefined>((left, [id]) => {
        const behind = lineage.within(this.#db.message(id) as MessageFacts, group);
        return left === undefined || behind === undefined ? undefined : difference(left, behind, meter);
      }, set);
    const set = without(between(whole, ...boundsOf(group, cuts)), cuts.notBehind ?? []);
    if (!cuts.behind) return set;
    const rest = without(set, cuts.behind);
    return set === undefined || rest === undefined ? undefined : difference(set, rest, meter);
  }

  #totalsOf({ number, rows }: Group<R>): GroupTotals<Part> {
    this.#ofGroups[number] ??= this.#newTotals(rows);
    const totals = this.#ofGroups[number];
    while (totals.size < rows.length) totals.all = including(totals.all, totals.size++);
    return totals;
  }

  #newTotals(rows: readonly R[]): GroupTotals<Part> {
    /** The last leaf that was asked for at each place. The next is mostly the same, or has one more row. */
    const leaves: { readonly leaf: number; readonly tally: Tally<Part> }[] = [];
    const ofLeaf = (leaf: number, start: number): Tally<Part> => {
      const last = leaves[start / LEAF_SPAN];
      if (last?.leaf === leaf) return last.tally;
      const base = last && (last.leaf & ~leaf) === 0 ? last : { leaf: 0, tally: emptyTally };
      let tally: Tally<Part> = base.tally;
      for (const place of membersOf(leaf & ~base.leaf, start))
        tally = this.#join(tally, this.#single(this.#rules.part(rows[place] as R)));
      leaves[start / LEAF_SPAN] = { leaf, tally };
      return tally;
    };
    return { all: 0, size: 0, ofLeaf, join: (first, second) => this.#join(first, second) };
  }

  #single(part: Part): Tally<Part> {
    const { sums, order } = this.#rules;
    return { count: 1, sum: sums ? (part[0] as number) : 0, best: order && part, ties: undefined };
  }

  #join(first: Tally<Part>, second: Tally<Part>): Tally<Part> {
    if (first.count === 0 || second.count === 0) return first.count === 0 ? second : first;
    const { order, keepsTies } = this.#rules;
    const count = first.count + second.count;
    if (!order) return { count, sum: addExactly(first.sum, second.sum), best: undefined, ties: undefined };
    const comparison = order(first.best as Part, second.best as Part);
    if (comparison === 0 && keepsTies) return { count, sum: 0, best: first.best, ties: [first, second] };
    return comparison <= 0 ? first : second;
  }
}
