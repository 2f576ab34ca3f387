import type { Truth } from "./failure.ts";
import type { Flow, FlowRules } from "./flow.ts";
import type { Memo } from "./memo.ts";
import type { Row } from "./row.ts";
import type { Rows } from "./row-set.ts";
import type { Lifetime } from "./scope.ts";
import type { Store } from "./store.ts";
import type { Stratum } from "./table.ts";
import type { ActionValue } from "./value.ts";
import type { Derive, View } from "./view.ts";
import type { MessageFacts, Triple } from "./world.ts";

/** All that a generated module can ask of a session. Users commit those modules, so this only ever grows. */
export interface Database {
  /** Counts one turn of a loop, and throws past the check's limits. */
  step(): void;

  readonly actions: readonly (ActionValue | undefined)[];
  readonly actionMetadata: Store<readonly [index: number, ...Triple]>;
  readonly metadata: Store<Triple>;
  readonly principal: string | undefined;
  readonly roles: readonly string[];
  readonly entity: string | undefined;
  readonly tenant: string | undefined;

  readonly messages: readonly MessageFacts[];
  message(id: string): MessageFacts | undefined;

  readonly current: readonly MessageFacts[];
  isCurrent(message: MessageFacts): boolean;
  /** The proper ancestors of the current messages. */
  ancestors(): readonly MessageFacts[];
  isAncestor(message: MessageFacts): boolean;

  dependsOn(later: MessageFacts, earlier: MessageFacts): boolean;
  ancestorsOf(message: MessageFacts): readonly MessageFacts[];
  descendantsOf(message: MessageFacts): readonly MessageFacts[];

  isInput(source: MessageFacts, dest: MessageFacts): boolean;
  inputsOf(dest: MessageFacts): readonly MessageFacts[];
  lastInputOf(dest: MessageFacts): MessageFacts | undefined;
  readersOf(source: MessageFacts): readonly MessageFacts[];
  isRead(source: MessageFacts): boolean;
  edgeData(source: MessageFacts, dest: MessageFacts): readonly [proximal: number, place: number];

  rows<R extends Row>(): Rows<R>;
  memo<T>(): Memo<T>;
  view<R extends Row>(derive: Derive<R>, access?: "byMessage"): View<R>;
  /** A function that tells whether some proper ancestor of the current messages passes `test`. */
  someAncestor<T extends Truth>(test: (message: MessageFacts) => T): () => T | boolean;
  flow<R extends Row>(lifetime: Lifetime, rules: FlowRules<R>): Flow<R>;
  stratum(lifetime: Lifetime, base: () => void, step?: () => void): Stratum;
}
