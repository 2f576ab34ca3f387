import type { History } from "../history/history.ts";
import type { NewStart, Owner, SharedStart, StartWindows } from "../shared-start.ts";
import type { CheckRequest } from "./request.ts";

/** Where a session finds the starts of its owner's other sessions, and leaves its own. */
export interface StartSource {
  /** Gives nothing if they have yet to be fetched. Nobody else may add one until the check has ended. */
  read(owner: Owner, windows: StartWindows): readonly SharedStart[] | undefined;
  add(owner: Owner, start: NewStart): void;
}

/** Stops a check, which has changed nothing, until these starts have been fetched. */
export class StartsNeeded {
  readonly owner: Owner;
  readonly windows: StartWindows;

  constructor(owner: Owner, windows: StartWindows) {
    this.owner = owner;
    this.windows = windows;
  }
}

/** One check's use of shared starts. Nothing is fetched or locked until a rule or a start needs it. */
export class Sharing {
  /** In seconds, for each tool. */
  readonly windows = new Map<string, number>();
  readonly #history: History;
  readonly #request: CheckRequest;
  readonly #source: StartSource | undefined;
  #isLoaded = false;
  #needed: StartsNeeded | undefined;

  constructor(history: History, request: CheckRequest, source: StartSource | undefined) {
    this.#history = history;
    this.#request = request;
    this.#source = source;
    request.loadStarts = () => {
      this.#load();
      return this.windows.keys();
    };
  }

  /** Throws if the rules were shown less than they asked for. */
  requireLoaded(): void {
    if (this.#needed) throw this.#needed;
  }

  /** Call before a start of `tool` may be recorded. */
  prepareFor(tool: string): void {
    if (this.#source && this.windows.has(tool)) this.#load();
    this.requireLoaded();
  }

  share(id: string, tool: string, args: string): void {
    const seconds = this.windows.get(tool);
    if (seconds === undefined) return;
    const now = this.#request.now();
    this.#source?.add(this.#history.world, { start: [id, tool, args, now], until: now + seconds });
  }

  #load(): void {
    if (this.#isLoaded || this.windows.size === 0) return;
    if (!this.#source) throw new Error("this store cannot share starts between sessions");
    this.#isLoaded = true;
    const { principal, tenant } = this.#history.world;
    const now = this.#request.now();
    const windows = new Map([...this.windows].map(([tool, seconds]) => [tool, now - seconds]));
    const starts = this.#source.read({ principal, tenant }, windows);
    if (starts) this.#history.starts.learn(starts);
    else this.#needed = new StartsNeeded({ principal, tenant }, windows);
  }
}
