// Questions about the message graph, answered by walking it.
import type { Budget } from "./budget.ts";
import type { Message } from "./check-facts.ts";
import { append } from "./table.ts";

export type Pair = readonly [string, string];

export class Ancestry {
  readonly #messages: ReadonlyMap<string, Message>;
  readonly #budget: Budget;
  readonly #inputs = new Map<string, Map<string, number>>();
  readonly #ancestors = new Map<string, Set<string>>();
  #readers: Map<string, string[]> | undefined;

  constructor(messages: ReadonlyMap<string, Message>, budget: Budget) {
    this.#messages = messages;
    this.#budget = budget;
  }

  /** Each input of a message with its place, `inherit` written out. */
  inputsOf(id: string): ReadonlyMap<string, number> {
    const known = this.#inputs.get(id);
    if (known) return known;
    const line: Message[] = [];
    for (let next = this.#messages.get(id); next; next = this.#inherited(next)) line.push(next);
    const places = new Map<string, number>();
    for (const message of line.reverse()) {
      for (const input of this.#links(message)) if (!places.has(input)) places.set(input, places.size);
    }
    this.#inputs.set(id, places);
    return places;
  }

  /** The proper ancestors of any of `ids`. */
  ancestorsOf(ids: readonly string[]): Set<string> {
    const found = new Set(ids.flatMap((id) => this.#links(this.#messages.get(id))));
    for (const id of found) for (const input of this.#links(this.#messages.get(id))) found.add(input);
    return found;
  }

  /** For the ancestors of `ends`, until `start` is among them: the next message on a shortest path to one. */
  towards(ends: readonly string[], start?: string): Map<string, string | undefined> {
    const next = new Map<string, string | undefined>(ends.map((id) => [id, undefined]));
    for (const id of next.keys()) {
      if (next.size === this.#messages.size || (start !== undefined && next.has(start))) break;
      for (const input of this.inputsOf(id).keys()) if (!next.has(input)) next.set(input, id);
    }
    return next;
  }

  *edges(source: string | undefined, dest: string | undefined): Iterable<Pair> {
    if (source === undefined) {
      for (const reader of this.#oneOrAll(dest)) {
        for (const input of this.inputsOf(reader).keys()) yield [input, reader];
      }
    } else if (dest === undefined) {
      for (const reader of this.#readersOf(source)) yield [source, reader];
    } else if (this.inputsOf(dest).has(source)) {
      yield [source, dest];
    }
  }

  *dependencies(later: string | undefined, earlier: string | undefined): Iterable<Pair> {
    for (const id of this.#oneOrAll(later)) {
      const ancestors = this.#ancestors.get(id) ?? this.#rememberAncestors(id);
      this.#budget.spend(1);
      if (earlier === undefined) for (const ancestor of ancestors) yield [id, ancestor];
      else if (ancestors.has(earlier)) yield [id, earlier];
    }
  }

  /** Latest input first: in a full history its ancestors cover all the others, which are then skipped. */
  #rememberAncestors(id: string): Set<string> {
    const found = new Set<string>();
    const pending = this.#links(this.#messages.get(id));
    for (let next = pending.pop(); next !== undefined; next = pending.pop()) {
      if (found.has(next)) continue;
      found.add(next);
      const known = this.#ancestors.get(next);
      if (known) for (const ancestor of known) found.add(ancestor);
      else for (const input of this.#links(this.#messages.get(next))) pending.push(input);
    }
    this.#budget.spend(found.size * 5);
    this.#ancestors.set(id, found);
    return found;
  }

  #oneOrAll(id: string | undefined): Iterable<string> {
    return id === undefined ? this.#messages.keys() : [id];
  }

  #inherited({ inherit }: Message): Message | undefined {
    return inherit === undefined ? undefined : this.#messages.get(inherit);
  }

  /** The IDs written on a message. What it inherits lies behind these. */
  #links(message: Message | undefined): string[] {
    const links = [...(message?.inherit === undefined ? [] : [message.inherit]), ...(message?.inputs ?? [])];
    this.#budget.spend(links.length);
    return links;
  }

  #readersOf(id: string): readonly string[] {
    if (!this.#readers) {
      const readers = new Map<string, string[]>();
      for (const [input, reader] of this.edges(undefined, undefined)) append(readers, input, reader);
      this.#readers = readers;
    }
    return this.#readers.get(id) ?? [];
  }
}
