// No format has a place for a message's time, so logs put it in one of a few.
import type { Fields } from "../../runtime/input/fields.ts";
import { secondsIn } from "../../runtime/input/time.ts";
import { fieldsIn } from "./formats/parts.ts";
import type { Skip } from "./turn.ts";

const timeKeys = ["timestamp", "created_at", "createdAt", "created", "create_time", "time", "ts", "at"];

/** The first time that these objects, or their metadata, give. */
export function timeIn(holders: readonly Fields[], skip: Skip): string | undefined {
  for (const holder of holders) {
    for (const fields of [holder, holder.metadata, holder.response_metadata, holder.additional_kwargs]) {
      const key = fields ? timeKeys.find((name) => fieldsIn(fields)[name]) : undefined;
      if (key === undefined) continue;
      const time = timeOf(fieldsIn(fields)[key]);
      if (time !== undefined) return time;
      skip("times that are neither ISO 8601 nor a number since 1970");
    }
  }
  return undefined;
}

/** Reads ISO 8601, in UTC unless it says otherwise, or a count of seconds, or of a finer unit, since 1970. */
export function timeOf(value: unknown): string | undefined {
  if (typeof value !== "string" && typeof value !== "number") return undefined;
  let milliseconds = Number(value) * 1000;
  if (typeof value === "string" && Number.isNaN(milliseconds)) {
    milliseconds = secondsIn(value) * 1000 + Number(/\.\d+/.exec(value)?.[0] ?? 0) * 1000;
  } else if (!(milliseconds >= 1e11 && milliseconds < 1e24)) return undefined;
  // In the right unit, a time is between 1973 and 5138.
  else while (milliseconds >= 1e14) milliseconds /= 1000;
  return Number.isNaN(milliseconds) ? undefined : new Date(Math.round(milliseconds)).toISOString();
}
