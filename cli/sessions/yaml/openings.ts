// `after: NAME` begins a session with the settings and steps of an opening, or of another session.
import { suggest } from "../../suggest.ts";
import { Fault } from "./fault.ts";
import type { WrittenSession } from "./schema.ts";

export interface Numbered {
  /** The document's place in its file, from 0. */
  readonly number: number;
  readonly written: WrittenSession;
}

type Settings = Omit<WrittenSession, "after" | "steps"> & { readonly name?: string };

function nameOf(written: WrittenSession): string {
  return "session" in written ? written.session : written.opening;
}

/** A later document's setting replaces an earlier one's, but facts add up. */
export function settingsOf(chain: readonly Numbered[]): Settings {
  let settings: Settings = {};
  for (const { written } of chain) {
    const { session, opening, after, steps, ...own } = { session: "", opening: "", ...written };
    const metadata = settings.metadata ? [...settings.metadata, ...(own.metadata ?? [])] : own.metadata;
    settings = { ...settings, ...own, metadata, name: nameOf(written) };
  }
  return settings;
}

/** The documents of one file so far. */
export class Openings {
  readonly #chains = new Map<string, (readonly Numbered[])[]>();
  readonly #unused = new Set<Numbered>();

  /** Returns the documents that this one begins with, and then itself. */
  add(document: Numbered): readonly Numbered[] {
    const { written } = document;
    const chain = [...this.#before(document), document];
    for (const earlier of chain) this.#unused.delete(earlier);
    if ("opening" in written) this.#unused.add(document);
    this.#chains.set(nameOf(written), [...(this.#chains.get(nameOf(written)) ?? []), chain]);
    return chain;
  }

  /** Its expectations would never be tested, and a session that forgot `after` could pass for the wrong reason. */
  requireUsed(): void {
    for (const { number, written } of this.#unused) {
      throw new Fault(`no session begins with this opening; give one \`after: ${nameOf(written)}\``, [
        number,
      ]);
    }
  }

  #before({ number, written: { after } }: Numbered): readonly Numbered[] {
    if (after === undefined) return [];
    const [chain, other] = this.#chains.get(after) ?? [];
    if (chain !== undefined && other === undefined) return chain;
    const problem = other
      ? `more than one opening or session above is named \`${after}\`; rename one`
      : `no opening or session above is named \`${after}\`${suggest(after, [...this.#chains.keys()])}`;
    throw new Fault(problem, [number, "after"]);
  }
}
