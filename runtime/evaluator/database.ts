import type { SharedStart } from "../shared-start.ts";
import type { Scope } from "./scope.ts";
import type { Store } from "./store.ts";
import type { ActionValue } from "./value.ts";
import type { MessageFacts, Triple } from "./world.ts";

/**
 * All that a generated module can ask of a session. Users commit those modules, so this only ever grows.
 * They do not read what `Scope` holds.
 */
export interface Database extends Scope {
  /** Counts one turn of a loop, and throws past the check's limits. */
  step(): void;
  /** Gives back a text that an operation is about to read, and throws past the time limit. */
  paced(text: string): string;
  /** Throws past the time limit. For before a call that may take any time. */
  watchClock(): void;

  readonly actions: readonly (ActionValue | undefined)[];
  readonly actionMetadata: Store<readonly [index: number, ...Triple]>;
  /** The time of the check, in seconds. */
  now(): number | undefined;
  /** The session's starts, and those that its owner's other sessions share with it. */
  knownStarts(): readonly SharedStart[];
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
  /** The current messages and their ancestors. */
  context(): readonly MessageFacts[];
  isInContext(message: MessageFacts): boolean;

  dependsOn(later: MessageFacts, earlier: MessageFacts): boolean;
  ancestorsOf(message: MessageFacts): readonly MessageFacts[];
  descendantsOf(message: MessageFacts): readonly MessageFacts[];

  isInput(source: MessageFacts, dest: MessageFacts): boolean;
  inputsOf(dest: MessageFacts): readonly MessageFacts[];
  lastInputOf(dest: MessageFacts): MessageFacts | undefined;
  readersOf(source: MessageFacts): readonly MessageFacts[];
  isRead(source: MessageFacts): boolean;
  edgeData(source: MessageFacts, dest: MessageFacts): readonly [proximal: number, place: number];
}
