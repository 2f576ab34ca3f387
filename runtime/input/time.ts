import { wrongType } from "./fields.ts";

const time =
  /^(\d{4}-\d\d-\d\d)(?:[T ]((?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d)(?:\.\d+)?(?:Z|([+-](?:[01]\d|2[0-3])):?([0-5]\d))?)?$/;

/** No time in seconds is this large before the year 5000, and no time in milliseconds is smaller after 1973. */
const leastMilliseconds = 1e11;

/** Whole seconds since 1970 for a date, or a date and a time, in UTC unless it says otherwise. Else NaN. */
export function secondsIn(text: string): number {
  const [, date, clock = "00:00:00", hours = "+00", minutes = "00"] = time.exec(text) ?? [];
  // `Date` rolls 30 February over into March.
  if (date === undefined || new Date(date).getUTCDate() !== Number(date.slice(8))) return Number.NaN;
  return Date.parse(`${date}T${clock}${hours}:${minutes}`) / 1000;
}

export function timeText(seconds: number): string {
  return new Date(seconds * 1000).toISOString();
}

export function clockSeconds(): number {
  return Math.floor(Date.now() / 1000);
}

/** Reads a `Date` or a time as text. */
export function secondsOf(value: unknown, what: string): number {
  // A `Date` goes through its text, so that only a time which a log can hold is accepted.
  const text = value instanceof Date ? (value.toJSON() ?? "Invalid Date") : value;
  const seconds = typeof text === "string" ? secondsIn(text) : Number.NaN;
  if (!(seconds >= -62_167_219_200 && seconds < 253_402_300_800))
    throw wrongType(what, "a Date, or a time such as 2026-12-01T09:30:00Z", text);
  return seconds;
}

/** Reads the `at` of a line, which may also be a number of seconds or of milliseconds since 1970. */
export function lineSeconds(at: string | number): number {
  if (typeof at === "string") return secondsOf(at, "the line's `at`");
  return Math.floor(at < leastMilliseconds ? at : at / 1000);
}
