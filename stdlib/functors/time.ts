import { Failure } from "../../runtime/evaluator/failure.ts";
import { secondsIn } from "../../runtime/input/time.ts";
import { quote } from "../text/quote.ts";

const timestamp =
  /^\d{4}-(?:0[1-9]|1[0-2])-\d\d[T ](?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d(?:\.\d+)?(?:Z|([+-])([01]\d|2[0-3]):?([0-5]\d))?$/;
const millisecondsInHour = 3_600_000;
/** The calendar repeats after this many years. `Date.UTC` would read a year below 100 as 19xx. */
const yearsInCycle = 400;

/** From an arbitrary start. NaN for another form, or a moment that does not exist. */
function millisecondsOf(text: string): number {
  const zone = timestamp.exec(text);
  if (!zone) return Number.NaN;
  const pair = (at: number): number => 10 * (text.charCodeAt(at) - 48) + text.charCodeAt(at + 1) - 48;
  const [year, month, day] = [yearsInCycle + 100 * pair(0) + pair(2), pair(5) - 1, pair(8)];
  const moment = Date.UTC(year, month, day, pair(11), pair(14), pair(17));
  // `Date` rolls 30 February over into March.
  if (day === 0 || (day > 28 && moment >= Date.UTC(year, month + 1))) return Number.NaN;
  const offset = zone[1] === undefined ? 0 : 60_000 * (60 * Number(zone[2]) + Number(zone[3]));
  return zone[1] === "-" ? moment + offset : moment - offset;
}

/** Whole hours between two timestamps in either order, or -1 if one cannot be read. */
export function hoursBetween(first: string, second: string): number {
  const gap = Math.abs(millisecondsOf(first) - millisecondsOf(second));
  return Number.isNaN(gap) ? -1 : Math.floor(gap / millisecondsInHour);
}

/** Whole seconds since 1970, for a timestamp or for a date at midnight UTC. */
export function time(text: string): number | Failure {
  const seconds = secondsIn(text);
  if (!Number.isNaN(seconds)) return seconds;
  return new Failure(
    `\`@time\` found ${quote(text)}, not a date (2026-12-01) or a time (2026-12-01T09:30:00Z)`,
  );
}
