// What a check saw beyond the session's own messages. It is in `ext`, which earlier releases pass over.
import type { Waits } from "../check/waits.ts";
import type { LoggedAnswer } from "../history/answers.ts";
import type { History } from "../history/history.ts";
import { type Fields, listOf, stringsOf } from "../input/fields.ts";
import type { SharedStart } from "../shared-start.ts";
import type { CheckEvent } from "./events.ts";

/** Each answer and each start is logged with the first check after it arrived. */
export function takeExtras(history: History, waits: Waits | undefined): Fields | undefined {
  const answers = history.answers.takeUnlogged();
  const shared = history.starts.takeUnlogged();
  // Only the names: an error's words may hold a key.
  const failed = waits?.failures.size
    ? [...new Set(Array.from(waits.failures.keys(), ({ name }) => name))]
    : [];
  if (answers.length + shared.length + failed.length === 0) return undefined;
  return {
    ...(failed.length > 0 && { failed }),
    ...(answers.length > 0 && { answers }),
    ...(shared.length > 0 && { shared }),
  };
}

export function applyExtras(history: History, ext: Fields): void {
  stringsOf(ext.failed ?? [], "`ext.failed`");
  for (const answer of answersIn(ext)) history.answers.adopt(answer);
  for (const start of listOf(ext.shared ?? [], "`ext.shared`", startOf)) history.starts.adopt(start);
}

/** The last of a session's checks with all that it saw, so that it can be decided without the others. */
export function standingAlone(checks: readonly CheckEvent[]): CheckEvent {
  const last = checks.at(-1) as CheckEvent;
  const [answers, shared] = ["answers", "shared"].map((name) =>
    checks.flatMap(({ ext }) => ext?.[name] ?? []),
  ) as [unknown[], unknown[]];
  return answers.length + shared.length === 0 ? last : { ...last, ext: { ...last.ext, answers, shared } };
}

function answersIn({ answers = [] }: Fields): LoggedAnswer[] {
  return listOf(answers, "`ext.answers`", (row) => {
    if (Array.isArray(row) && row.length === 3 && typeof row[0] === "string" && Array.isArray(row[1]))
      return row as unknown as LoggedAnswer;
    throw new TypeError("each of `ext.answers` must be [functor, arguments, answer]");
  });
}

function startOf(row: unknown): SharedStart {
  if (Array.isArray(row) && row.map((column) => typeof column).join() === "string,string,string,number")
    return row as unknown as SharedStart;
  throw new TypeError("each of `ext.shared` must be [id, tool, args, seconds], with `args` as text");
}
