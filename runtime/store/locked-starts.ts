import type { StartSource, StartsNeeded } from "../check/sharing.ts";
import type { NewStart, Owner, SharedStart, StartWindows } from "../shared-start.ts";

/** The shared starts of one write to a store: those that were fetched under its lock, and those that it adds. */
export class LockedStarts implements StartSource {
  readonly added: NewStart[] = [];
  readonly #asked: StartsNeeded | undefined;
  readonly #starts: readonly SharedStart[];

  constructor(asked: StartsNeeded | undefined, starts: readonly SharedStart[]) {
    this.#asked = asked;
    this.#starts = starts;
  }

  read({ principal, tenant }: Owner, windows: StartWindows): readonly SharedStart[] | undefined {
    const asked = this.#asked;
    if (asked === undefined || asked.owner.principal !== principal || asked.owner.tenant !== tenant)
      return undefined;
    const isFetched = [...windows].every(
      ([tool, after]) => (asked.windows.get(tool) ?? Number.POSITIVE_INFINITY) <= after,
    );
    return isFetched ? this.#starts : undefined;
  }

  add(_: Owner, start: NewStart): void {
    this.added.push(start);
  }
}
