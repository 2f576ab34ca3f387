import type { SessionEvent } from "../../runtime/log/events.ts";
import { conditionSeparator, ruleText } from "./body.ts";
import { statementSeparator } from "./programs.ts";

export interface Case {
  readonly source: string;
  readonly events: readonly SessionEvent[];
}

function withoutEach<Item>(items: readonly Item[]): Item[][] {
  return items.map((_, at) => items.toSpliced(at, 1)).reverse();
}

function* smallerSources(source: string): Generator<string> {
  const statements = source.trim().split(statementSeparator);
  for (const fewer of withoutEach(statements)) yield fewer.join(statementSeparator);
  for (const [at, statement] of statements.entries()) {
    const [head = "", body] = statement.split(" :-\n    ");
    for (const fewer of withoutEach(body?.slice(0, -1).split(conditionSeparator) ?? [])) {
      yield statements.with(at, ruleText(head, fewer)).join(statementSeparator);
    }
  }
}

function withoutEvent(events: readonly SessionEvent[], dropped: SessionEvent): SessionEvent[] {
  const id = dropped.type === "message" ? dropped.id : undefined;
  return events
    .filter((event) => event !== dropped)
    .map((event) => {
      if (event.type !== "message" && event.type !== "check") return event;
      const inputs = (event.inputs ?? []).filter((input) => input !== id);
      return { ...event, inputs, ...("inherit" in event && event.inherit === id && { inherit: undefined }) };
    });
}

function smallerCases({ source, events }: Case): Case[] {
  return [
    ...[...smallerSources(source)].map((smaller) => ({ source: smaller, events })),
    ...events.slice(1).map((event) => ({ source, events: withoutEvent(events, event) })),
  ];
}

/** Drops statements, conditions and events for as long as the case still shows the fault. */
export async function minimise(start: Case, isFaulty: (smaller: Case) => Promise<boolean>): Promise<Case> {
  let best = start;
  for (let shrank = true; shrank; ) {
    shrank = false;
    for (let at = 0, candidates = smallerCases(best); at < candidates.length; ) {
      const candidate = candidates[at] as Case;
      if (await isFaulty(candidate)) [best, candidates, shrank] = [candidate, smallerCases(candidate), true];
      else at++;
    }
  }
  return best;
}
