import type { Message, SessionEvent } from "../../../runtime/index.ts";
import { suggest } from "../../suggest.ts";
import { Fault, type Path } from "./fault.ts";

export interface PlacedEvent {
  readonly event: SessionEvent;
  readonly path: Path;
}

/** Collects the events of one session, and gives its messages their IDs. */
export class Recorder {
  readonly events: PlacedEvent[] = [];
  /** The time of a check or a start whose step gives none. */
  time: string | undefined;
  readonly #names = new Set<string>();
  #count = 0;

  add(event: SessionEvent, path: Path): void {
    this.events.push({ event, path });
  }

  /** Returns the message's ID: `name`, or else `m` and its place in the session. */
  message(message: Message & { readonly at?: string | undefined }, path: Path, name?: string): string {
    if (name !== undefined) {
      if (/^m\d+$/.test(name)) {
        throw new Fault(`IDs like \`${name}\` are given to unnamed messages; choose another`, [
          ...path,
          "id",
        ]);
      }
      if (this.#names.has(name)) throw new Fault(`the ID \`${name}\` is taken`, [...path, "id"]);
      this.#names.add(name);
    }
    this.#count += 1;
    const id = name ?? `m${this.#count}`;
    this.add({ type: "message", id, ...message }, path);
    return id;
  }

  requireNames(names: readonly string[], path: Path): void {
    const unknown = names.find((name) => !this.#names.has(name));
    if (unknown === undefined) return;
    throw new Fault(`no step above has the ID \`${unknown}\`${suggest(unknown, [...this.#names])}`, path);
  }
}
