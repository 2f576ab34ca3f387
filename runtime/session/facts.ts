import type { Triple } from "../evaluator/world.ts";
import type { History } from "../history/history.ts";
import type { SettingFacts } from "../input/options.ts";
import type { MetadataEvent } from "../log/events.ts";

/** Changes a session's `PolicyMetadata`, and logs what changed. */
export class Facts {
  readonly #history: History;
  readonly #log: ((event: MetadataEvent) => void) | undefined;
  /** How things stood when `settle` last ran. */
  #settled: readonly [settings: SettingFacts, facts: readonly Triple[], count: number] | undefined;

  constructor(history: History, log: ((event: MetadataEvent) => void) | undefined) {
    this.#history = history;
    this.#log = log;
  }

  add(facts: readonly Triple[]): void {
    this.#replace(facts, []);
  }

  replaceAll(facts: readonly Triple[]): void {
    this.#replace(
      facts,
      this.namesBeyond(facts, () => true),
    );
  }

  /** Makes the settings the only facts of their names. Costs nothing if they are so already. */
  settle(settings: SettingFacts): void {
    const { metadata } = this.#history.world;
    const [known, facts, count] = this.#settled ?? [];
    if (known === settings && facts === metadata && count === metadata.length) return;
    const wanted = [...settings.values()].flat();
    this.#replace(
      wanted,
      this.namesBeyond(wanted, (name) => settings.has(name)),
    );
    this.#settled = [settings, this.#history.world.metadata, this.#history.world.metadata.length];
  }

  /** The names that have a fact which is not among `facts`, of those that `matter`. */
  namesBeyond(facts: readonly Triple[], matters: (name: string) => boolean): string[] {
    const given = new Set(facts.map((fact) => JSON.stringify(fact)));
    const others = this.#history.world.metadata.filter(
      (fact) => matters(fact[0]) && !given.has(JSON.stringify(fact)),
    );
    return [...new Set(others.map(([name]) => name))];
  }

  #replace(facts: readonly Triple[], replaces: readonly string[]): void {
    if (replaces.length > 0) this.#history.removeFacts(replaces);
    const added = this.#history.addFacts(facts);
    if (added.length + replaces.length === 0) return;
    this.#log?.({
      type: "metadata",
      facts: added.map((fact) => [...fact]),
      ...(replaces.length > 0 && { ext: { replaces } }),
    });
  }
}
