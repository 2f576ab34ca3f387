const timestamp =
  /^(\d{4}-\d\d-(\d\d))[T ]((?:[01]\d|2[0-3]):[0-5]\d:[0-5]\d)(?:\.\d+)?(?:Z|([+-](?:[01]\d|2[0-3])):?([0-5]\d))?$/;
const millisecondsInHour = 3_600_000;

/** NaN for another form, or a moment that does not exist. */
function millisecondsOf(text: string): number {
  const [, date, day, time, offsetHours = "+00", offsetMinutes = "00"] = timestamp.exec(text) ?? [];
  // `Date` rolls 30 February over into March.
  if (date === undefined || new Date(date).getUTCDate() !== Number(day)) return Number.NaN;
  return Date.parse(`${date}T${time}${offsetHours}:${offsetMinutes}`);
}

/** Whole hours between two timestamps in either order, or -1 if one cannot be read. */
export function hoursBetween(first: string, second: string): number {
  const gap = Math.abs(millisecondsOf(first) - millisecondsOf(second));
  return Number.isNaN(gap) ? -1 : Math.floor(gap / millisecondsInHour);
}
