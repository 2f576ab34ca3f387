import { CheckRequest } from "../check/request.ts";
import type { Decision } from "../decision.ts";
import type { World } from "../evaluator/world.ts";
import type { History } from "../history/history.ts";
import type { Proposal } from "../input/action.ts";
import { messageOf } from "../input/fields.ts";
import { defaultLimits } from "../input/options.ts";
import type { CheckEvent, HeaderEvent } from "./events.ts";
import { LongTexts } from "./long-texts.ts";
import { applyLine, type Check, lineOf, startHistory } from "./read.ts";

/** A line of a session file that cannot be read. */
export class SessionFileError extends Error {
  /** The line's place among the events, from 0. */
  readonly index: number;
  /** The message without that place. */
  readonly problem: string;

  constructor(index: number, problem: string) {
    super(`event ${index + 1}: ${problem}`);
    this.name = "SessionFileError";
    this.index = index;
    this.problem = problem;
  }
}

export interface PendingCheck {
  readonly event: CheckEvent;
  readonly index: number;
  readonly session: HeaderEvent;
  /** Grows as later lines are read. A new session, or a change of roles, gives another object. */
  readonly world: World;
  readonly history: History;
  readonly request: CheckRequest;
  readonly proposals: readonly Proposal[];
  /** For each action, its denial if it is malformed. */
  readonly refusals: readonly (Decision | undefined)[];
}

/** Validates every line, and yields each check with all that the lines above it say. */
export function* checksIn(
  events: Iterable<unknown>,
  sizeLimit: number = defaultLimits.messageSize,
): Generator<PendingCheck, void> {
  let history: History | undefined;
  let session: HeaderEvent = { type: "session" };
  let index = -1;
  const texts = new LongTexts();
  for (let event of events) {
    index++;
    let check: Check | undefined;
    try {
      event = texts.restore(event);
      const line = lineOf(event);
      if (history === undefined || line.type === "session") {
        history = startHistory(line);
        session = event as HeaderEvent;
      } else check = applyLine(history, line, sizeLimit);
    } catch (error) {
      throw new SessionFileError(index, messageOf(error));
    }
    if (check === undefined) continue;
    const { world } = history;
    const { proposals, current } = check;
    const request = new CheckRequest(proposals, current, history, (event as CheckEvent).at);
    const refusals = proposals.map(({ refusal }) => refusal);
    yield { event: event as CheckEvent, index, session, world, history, request, proposals, refusals };
  }
}
