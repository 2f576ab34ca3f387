// Listing and erasing sessions, from what their lines say.
import { createHash } from "node:crypto";
import type { Owner, Store } from "../../runtime/index.ts";

export interface SessionSummary {
  readonly id: string;
  /** Its owner now, after any signing in. `null` means none. */
  readonly principal: string | null;
  readonly tenant: string | undefined;
  /** When its last line was written. */
  readonly updated: Date;
}

/** A session must meet every condition that is given. */
export interface SessionFilter {
  readonly principal?: string | null;
  readonly tenant?: string;
  /** Nothing has been written to it since. */
  readonly before?: Date;
}

export interface ListedStore extends Store {
  /** In no particular order. */
  list(filter?: SessionFilter): AsyncIterable<SessionSummary>;
  /** Erases the sessions that `list` would give, and returns their IDs. It needs at least one condition. */
  erase(filter: SessionFilter): Promise<string[]>;
}

const conditions: Readonly<Record<string, readonly [expected: string, fits: (value: unknown) => boolean]>> = {
  principal: ["a string, or null for none", (value) => typeof value === "string" || value === null],
  tenant: ["a string", (value) => typeof value === "string"],
  before: ["a valid Date", (value) => value instanceof Date && !Number.isNaN(value.getTime())],
};

/** A condition that is misspelt or `undefined` is an error, since without it more would be erased. */
function matcherOf(filter: SessionFilter): (session: SessionSummary) => boolean {
  for (const [name, value] of Object.entries(filter)) {
    const [expected, fits] = (Object.hasOwn(conditions, name) && conditions[name]) || [];
    if (!fits)
      throw new TypeError(
        `unknown condition \`${name}\`; the conditions are ${Object.keys(conditions).join(", ")}`,
      );
    if (!fits(value)) throw new TypeError(`\`${name}\` must be ${expected}`);
  }
  const { principal, tenant, before } = filter;
  return (session) =>
    (principal === undefined || session.principal === principal) &&
    (tenant === undefined || session.tenant === tenant) &&
    (before === undefined || session.updated < before);
}

/** `erase` tells whether it did: a session that was written to meanwhile is no longer old. */
export async function eraseMatching<Found extends { readonly summary: SessionSummary }>(
  filter: SessionFilter,
  sessions: () => AsyncIterable<Found>,
  erase: (found: Found, onlyIfUnchanged: boolean) => Promise<boolean>,
): Promise<string[]> {
  if (Object.keys(filter ?? {}).length === 0)
    throw new TypeError("say which sessions to erase: give `principal`, `tenant` or `before`");
  const matches = matcherOf(filter);
  const erased: string[] = [];
  for await (const found of sessions()) {
    if (matches(found.summary) && (await erase(found, filter.before !== undefined)))
      erased.push(found.summary.id);
  }
  return erased;
}

export async function* listMatching(
  filter: SessionFilter,
  sessions: () => AsyncIterable<{ readonly summary: SessionSummary }>,
): AsyncGenerator<SessionSummary> {
  const matches = matcherOf(filter);
  for await (const { summary } of sessions()) if (matches(summary)) yield summary;
}

interface Line {
  readonly type?: string;
  readonly name?: string;
  readonly principal?: string | null;
  readonly tenant?: string;
  readonly at?: string | number;
  readonly ext?: { readonly written?: string };
}

/** A damaged line says nothing. */
export function parsedLine(line: string | null | undefined): Line {
  try {
    return JSON.parse(line ?? "") ?? {};
  } catch {
    return {};
  }
}

/** From a session's first line, or one that records a signing in. */
export function ownerIn({ principal = "local", tenant }: Line): Owner {
  return { principal: principal ?? undefined, tenant: tenant ?? undefined };
}

export function writtenAt({ at, ext }: Line): Date | undefined {
  const text = ext?.written ?? at;
  const time = new Date(typeof text === "string" ? text : Number.NaN);
  return Number.isNaN(time.getTime()) ? undefined : time;
}

export function digestOf({ principal, tenant }: Owner): string {
  return createHash("sha256")
    .update(JSON.stringify([principal, tenant]))
    .digest("hex");
}
