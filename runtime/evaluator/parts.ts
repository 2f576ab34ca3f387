// What generated modules build their rules from. As imports, those that a policy does not use are not bundled.
import { AncestorTest } from "./ancestor-test.ts";
import type { Database } from "./database.ts";
import type { Truth } from "./failure.ts";
import { type Flow, type FlowRules, RowFlow } from "./flow.ts";
import { CheckMemo, type Memo } from "./memo.ts";
import type { Row } from "./row.ts";
import { RowSet, type Rows } from "./row-set.ts";
import type { Lifetime } from "./scope.ts";
import { Fixpoint, type Stratum } from "./table.ts";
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
  return () => flow.holdsFor(db.current as readonly GraphNode[]) as T | boolean;
}

export function newFlow<R extends Row>(db: Database, lifetime: Lifetime, rules: FlowRules<R>): Flow<R> {
  return new RowFlow(db, lifetime, rules);
}

export function newStratum(db: Database, lifetime: Lifetime, base: () => void, step?: () => void): Stratum {
  return new Fixpoint(db, lifetime, base, step);
}
