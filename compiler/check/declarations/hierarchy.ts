import type { TypeDefinition } from "../../../grammar/tree.ts";

/** A type with more above it is taken to fit any other, so that a long chain of subtypes costs little. */
const mostSupertypes = 256;

/** Which declared types include which. */
export class Hierarchy {
  readonly #definitions = new Map<string, TypeDefinition>();
  readonly #answers = new Map<string, boolean>();

  add(name: string, definition: TypeDefinition): void {
    this.#definitions.set(name, definition);
  }

  /** True for two subtypes of one base, or unions of them, that have no value in common. */
  areUnrelated(one: string, other: string): boolean {
    if (one === other || !this.#definitions.has(one) || !this.#definitions.has(other)) return false;
    const key = `${one} ${other}`;
    const answer = this.#answers.get(key) ?? this.#compare(one, other);
    this.#answers.set(key, answer);
    return answer;
  }

  #compare(one: string, other: string): boolean {
    const [left, right] = [this.#above(one, false), this.#above(other, false)];
    const [aboveLeft, aboveRight] = [this.#above(one, true), this.#above(other, true)];
    if (Math.max(aboveLeft.size, aboveRight.size) > mostSupertypes) return false;
    return meet(aboveLeft, aboveRight) && !meet(left, aboveRight) && !meet(right, aboveLeft);
  }

  /** The type and the members of its unions; `withBases` adds all that these are subtypes of. */
  #above(name: string, withBases: boolean): Set<string> {
    const found = new Set([name]);
    for (const next of found) {
      if (found.size > mostSupertypes) break;
      const definition = this.#definitions.get(next);
      if (definition?.kind === "union") for (const { text } of definition.members) found.add(text);
      else if (definition?.kind === "subtype" && withBases) found.add(definition.base.text);
    }
    return found;
  }
}

function meet(one: ReadonlySet<string>, other: ReadonlySet<string>): boolean {
  return [...one].some((name) => other.has(name));
}
