// What generated modules build their rules from. As imports, those that a policy does not use are not bundled.
import { AncestorTest } from "./ancestor-test.ts";
import type { Database } from "./database.ts";
import type { Truth } from "./failure.ts";
import { Flow, type Moves } from "./flow.ts";
import { Frontier, type FrontierRules } from "./frontier.ts";
import type { ViewRow } from "./groups.ts";
import { CheckMemo, type Memo } from "./memo.ts";
import type { Row } from "./row.ts";
import { RowSet, type Rows } from "./row-set.ts";
import type { Lifetime } from "./scope.ts";
import { Fixpoint, type Stratum } from "./table.ts";
import { Totals, type TotalsRules } from "./totals.ts";
import { type Derive, MessageView, type View } from "./view.ts";
import type { GraphNode, MessageFacts } from "./world.ts";

export function newRowSet<R extends Row>(db: Database): Rows<R> {
  return new RowSet(db.meter);
}

export function newMemo<T>(db: Database): Memo<T> {
  return new CheckMemo(db);
}

export function newView<R extends Row>(db: Database, derive: Derive<R>, access?: "byMessage"): View<R> {
  return new MessageView(db, derive, access === "byMessage");
}

/** A function that tells whether some proper ancestor of the current messages passes `test`. */
export function someAncestor<T extends Truth>(
  db: Database,
  test: (message: MessageFacts) => T,
): () => T | boolean {
  const flow = new AncestorTest(db, test);
  return () => flow.holdsFor(db.current as readonly GraphNode[], false) as T | boolean;
}

/** The same, where the current messages count too. */
export function someInContext<T extends Truth>(
  db: Database,
  test: (message: MessageFacts) => T,
): () => T | boolean {
  const flow = new AncestorTest(db, test);
  return () => flow.holdsFor(db.current as readonly GraphNode[], true) as T | boolean;
}

export function newWalk(db: Database, lifetime: Lifetime, moves: Moves, rounds?: "repeated"): Flow {
  return new Flow(db, lifetime, moves, rounds === "repeated");
}

export function newFrontier<R extends ViewRow>(
  db: Database,
  view: View<R>,
  rules: FrontierRules<R>,
): Frontier<R> {
  return new Frontier(db, view, rules);
}

export function newTotals<R extends ViewRow, Part extends Row>(
  db: Database,
  view: View<R>,
  rules: TotalsRules<R, Part>,
): Totals<R, Part> {
  return new Totals(db, view, rules);
}

export function newStratum(db: Database, lifetime: Lifetime, base: () => void, step?: () => void): Stratum {
  return new Fixpoint(db, lifetime, base, step);
}
