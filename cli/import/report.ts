import type { Place } from "../../frame/errors.ts";

export interface Remark {
  /** In the plural. */
  readonly what: string;
  count: number;
  /** Where the first one is. */
  readonly first: Place;
}

/** A log can name any number of kinds of part, and the report must stay short. */
const mostRemarks = 50;

/** What an import has read so far, and what it left out. */
export class Report {
  sessions = 0;
  messages = 0;
  checks = 0;
  /** The checks for which the log has no time. */
  untimed = 0;
  readonly formats = new Set<string>();
  readonly skipped = new Map<string, Remark>();
  /** What was imported, but not as a live session would have recorded it. */
  readonly notes = new Map<string, Remark>();
  /** What is being read. */
  place: Place = { file: "" };

  readonly skip = (what: string, place = this.place): void => this.#count(this.skipped, what, place);
  readonly note = (what: string, place = this.place): void => this.#count(this.notes, what, place);

  #count(remarks: Map<string, Remark>, kind: string, first: Place): void {
    const what = remarks.size < mostRemarks || remarks.has(kind) ? kind : "things of other kinds";
    const remark = remarks.get(what) ?? { what, count: 0, first };
    remarks.set(what, remark);
    remark.count += 1;
  }
}
