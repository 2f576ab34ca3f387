// A log holds other conversations' starts only if its policy asked for them. To show what a new limit across
// conversations would have done, each live check is also given the earlier starts in the other logs.
import type { SessionEvent, SharedStart } from "../../runtime/index.ts";
import { lineSeconds, secondsIn } from "../../runtime/input/time.ts";

interface Found {
  readonly start: SharedStart;
  readonly milliseconds: number;
}

export class LoggedStarts {
  /** By owner, and then by ID, since a session may be given twice. */
  readonly #starts = new Map<string, Map<string, Found>>();

  /** Sessions that were written by hand stand alone. */
  add(events: readonly SessionEvent[]): void {
    if (!isLive(events)) return;
    for (const { event, owner, milliseconds } of timed(events)) {
      if (event.type !== "message" || !event.startOf || milliseconds === undefined) continue;
      const { tool, args = {} } = event.startOf;
      const start = [
        event.id,
        tool,
        typeof args === "string" ? args : JSON.stringify(args),
        Math.floor(milliseconds / 1000),
      ] as const;
      this.#starts.set(owner, (this.#starts.get(owner) ?? new Map()).set(event.id, { start, milliseconds }));
    }
  }

  shownTo(events: readonly SessionEvent[]): readonly SessionEvent[] {
    if (!isLive(events)) return events;
    const own = new Set(events.flatMap((event) => (event.type === "message" ? event.id : [])));
    const unshown = new Map<string, Found[]>();
    return Array.from(timed(events), ({ event, owner, milliseconds }) => {
      if (event.type !== "check" || milliseconds === undefined) return event;
      const left =
        unshown.get(owner) ??
        [...(this.#starts.get(owner)?.values() ?? [])].filter(({ start }) => !own.has(start[0]));
      const isEarlier = (found: Found): boolean => found.milliseconds < milliseconds;
      unshown.set(
        owner,
        left.filter((found) => !isEarlier(found)),
      );
      const shared = [
        ...((event.ext?.shared ?? []) as SharedStart[]),
        ...left.filter(isEarlier).map(({ start }) => start),
      ];
      return { ...event, ext: { ...event.ext, shared } };
    });
  }
}

function isLive(events: readonly SessionEvent[]): boolean {
  return events.some((event) => event.type === "check" && event.policy !== undefined);
}

function* timed(
  events: readonly SessionEvent[],
): Generator<{ event: SessionEvent; owner: string; milliseconds: number | undefined }> {
  let owner = "";
  for (const event of events) {
    if (event.type === "session" || (event.type === "roles" && event.principal !== undefined)) {
      const { principal = "local", tenant } = event;
      owner = JSON.stringify([principal, tenant]);
    }
    yield { event, owner, milliseconds: millisecondsOf(event.at) };
  }
}

/** The fraction of a second puts racing conversations in order. */
function millisecondsOf(at: string | number | undefined): number | undefined {
  if (at === undefined || (typeof at === "string" && Number.isNaN(secondsIn(at)))) return undefined;
  return 1000 * (lineSeconds(at) + (typeof at === "string" ? Number(/\.\d+/.exec(at) ?? 0) : 0));
}
