import { digest } from "../digest.ts";
import type { Triple } from "../protocol/messages.ts";
import { changeRecord, type Records, readRecord } from "../storage/records.ts";
import type { HostedPolicy } from "./policies.ts";

/** A policy, with the facts that were uploaded beside it. */
export interface Choice {
  readonly policy: string;
  readonly settings: readonly Triple[];
}

export interface TenantDefault {
  readonly choice: Choice | undefined;
  /** How often a default has been forced on the tenant's live sessions. */
  readonly forced: number;
}

interface Uploaded extends TenantDefault {
  /** The hash of the `--policy` that it took the place of. A different one is newer, and wins. */
  readonly replaces: string | undefined;
}

/** How long another server may take to notice a forced policy. */
const staleMilliseconds = 1_000;

/** The policy of each tenant's sessions that name none. */
export class Defaults {
  readonly #records: Records;
  readonly #operatorPolicy: HostedPolicy | undefined;
  readonly #lastRead = new Map<string, { readonly forced: number; readonly at: number }>();

  constructor(records: Records, operatorPolicy: HostedPolicy | undefined) {
    this.#records = records;
    this.#operatorPolicy = operatorPolicy;
  }

  async read(tenant: string): Promise<TenantDefault> {
    const uploaded = await readRecord<Uploaded>(this.#records, keyOf(tenant));
    const forced = this.#note(tenant, uploaded?.forced ?? 0);
    const own = this.#operatorPolicy;
    const isOwnNewer = own !== undefined && uploaded?.replaces !== own.policy.hash;
    return { choice: isOwnNewer ? { policy: own.id, settings: [] } : uploaded?.choice, forced };
  }

  /** Cheap enough for every check. */
  async timesForced(tenant: string): Promise<number> {
    const last = this.#lastRead.get(tenant);
    return (last && performance.now() - last.at < staleMilliseconds ? last : await this.read(tenant)).forced;
  }

  async set(tenant: string, choice: Choice, isForced: boolean): Promise<void> {
    const { forced } = await changeRecord<Uploaded>(this.#records, keyOf(tenant), (earlier) => ({
      choice,
      forced: (earlier?.forced ?? 0) + Number(isForced),
      replaces: this.#operatorPolicy?.policy.hash,
    }));
    this.#note(tenant, forced);
  }

  #note(tenant: string, forced: number): number {
    // A read that began before a write may end after it.
    const highest = Math.max(forced, this.#lastRead.get(tenant)?.forced ?? 0);
    this.#lastRead.set(tenant, { forced: highest, at: performance.now() });
    return forced;
  }
}

function keyOf(tenant: string): string {
  return `defaults/${digest(tenant)}`;
}
