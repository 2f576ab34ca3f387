import {
  createSession,
  type Policy,
  type Session,
  type StoredSession,
  type Update,
} from "../../runtime/index.ts";

/** What a monitor's sessions decide with at present. */
export class Rollout {
  #current: Update & { readonly policy: Policy };
  /** The sessions that have been told of `#current`. */
  #told = new WeakSet<object>();

  readonly #onWarning: (message: string) => void;

  constructor(first: Update & { readonly policy: Policy }, onWarning: (message: string) => void) {
    this.#onWarning = onWarning;
    this.#current = first;
  }

  get current(): Update & { readonly policy: Policy } {
    return this.#current;
  }

  /** Throws, and changes nothing, if the result could not decide. */
  update(changes: Update): void {
    const old = this.#current;
    const { policy = old.policy, candidate = old.candidate, functors = old.functors } = changes;
    const next = {
      candidate,
      functors,
      settings: changes.settings ? { ...old.settings, ...changes.settings } : old.settings,
    };
    createSession(policy, { ...next, onWarning: this.#onWarning });
    this.#current = { policy, ...next };
    this.#told = new WeakSet();
  }

  /** Takes effect before it returns, also on a stored session. */
  applyTo(session: Session | StoredSession): void {
    if (this.#told.has(session)) return;
    this.#told.add(session);
    void session.update(this.#current);
  }
}
