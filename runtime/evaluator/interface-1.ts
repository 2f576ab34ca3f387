// What only modules of interface 1 import.
import type { Database } from "./database.ts";
import type { Truth } from "./failure.ts";
import { Flow } from "./flow.ts";
import { doubtIn, type Row } from "./row.ts";
import type { Lifetime } from "./scope.ts";
import type { MessageFacts } from "./world.ts";

interface FlowRules<R extends Row> {
  /** The rows that start at a message. */
  starts(message: MessageFacts): readonly R[];
  /** Whether a message lets every row through unchanged. */
  passes?(message: MessageFacts): Truth;
  /** What else a message makes of one row that reaches it. */
  changes?(message: MessageFacts, row: R): readonly R[];
}

export function newFlow<R extends Row>(
  db: Database,
  lifetime: Lifetime,
  { starts, passes, changes }: FlowRules<R>,
): { at(message: MessageFacts): readonly R[] } {
  const moves = (message: MessageFacts): void => {
    received.receive(own);
    if (passes) own.take(received, passes);
    if (changes) {
      for (const row of received.at(message)) {
        const doubt = doubtIn(row);
        own.add(changes(message, row).map((made) => (doubt ? (made.with(-1, doubt) as Row as R) : made)));
      }
    }
    own.add(starts(message));
  };
  const flow = new Flow(db, lifetime, moves, false);
  const received = flow.state<R>();
  const own = flow.state<R>();
  return own;
}
