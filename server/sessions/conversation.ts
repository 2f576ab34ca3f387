import type { SessionEvent, StoredSession } from "../../runtime/index.ts";
import type { Caller } from "../access/keys.ts";
import { CheckedCalls } from "../checks/checked-calls.ts";
import { digest } from "../digest.ts";
import { limits } from "../limits.ts";
import type { Choice, Defaults } from "../policies/defaults.ts";
import type { HostedPolicy, Policies } from "../policies/policies.ts";
import type { Triple } from "../protocol/messages.ts";
import { quote, Refusal } from "../refusal.ts";
import { changeRecord, readRecord } from "../storage/records.ts";
import type { Storage } from "../storage/storage.ts";
import { checkOwner, versionPrefix } from "./names.ts";
import { type OpenSession, openServedSession } from "./open-session.ts";
import type { Supervise } from "./served-log.ts";

export interface Surroundings {
  readonly storage: Storage;
  readonly policies: Policies;
  readonly defaults: Defaults;
  readonly checkMilliseconds: number;
}

/** All that ends with a session. Its messages stay. */
interface Binding {
  readonly principal: string;
  readonly choice?: Choice | undefined;
  /** The tenant's count of forced policies when the choice was made. */
  readonly forced: number;
  /** Added while the session ran. Unlike the choice's settings, they outlast a change of policy. */
  readonly facts: readonly Triple[];
}

/** A session as the protocol has it: a log, and a binding to a policy. Its calls must not overlap. */
export class Conversation {
  readonly name: string;
  /** Stands for the session in the IDs of its messages and questions. */
  readonly tag: string;
  readonly checked = new CheckedCalls();
  readonly #bindingKey: string;
  readonly #surroundings: Surroundings;
  #open: OpenSession | undefined;
  #binding: Binding | undefined;
  /** The binding whose facts the open session is known to hold. */
  #applied: Binding | undefined;

  constructor(name: string, surroundings: Surroundings) {
    this.name = name;
    this.tag = digest(name).slice(0, 12);
    this.#bindingKey = `bindings/${digest(name)}`;
    this.#surroundings = surroundings;
  }

  get isOpen(): boolean {
    return this.#open !== undefined;
  }

  get hosted(): HostedPolicy | undefined {
    return this.#open?.hosted;
  }

  get idPrefix(): string {
    return `${versionPrefix}${this.tag}:`;
  }

  /** For recording and reading, which need no policy. */
  async withMessages<Result>(
    caller: Caller,
    work: (session: StoredSession) => Promise<Result>,
  ): Promise<Result> {
    await this.#admit(caller);
    const open = this.#open ?? (await this.#follow(caller));
    return this.#guarded(open, () => work(open.session));
  }

  /** Takes up the latest binding, and returns the policy that checks will run under. */
  async prepareCheck(caller: Caller): Promise<HostedPolicy> {
    await this.#admit(caller);
    const { hosted } = await this.#follow(caller);
    if (hosted) return hosted;
    const advice = "pass `policy` to `sasy.session`, or start the server with --policy";
    throw new Refusal("FAILED_PRECONDITION", `session ${quote(this.name)} has no policy; ${advice}`);
  }

  /** Follows `prepareCheck`. It may return before its lines are durable. */
  decide<Result>(
    identity: { readonly roles: readonly string[]; readonly entity: string | undefined },
    call: (session: StoredSession) => Promise<Result>,
    supervise: Supervise,
  ): Promise<Result> {
    const open = this.#open as OpenSession;
    const { session, log } = open;
    const binding = this.#binding;
    return this.#guarded(open, async () => {
      log.supervise = supervise;
      // Calls made together are one transaction, so no other replica's facts come between them.
      const [, , result] = await Promise.all([
        binding !== this.#applied && session.setMetadata(factsOf(binding)),
        session.identify(identity),
        call(session),
      ]);
      this.#applied = binding;
      return result;
    });
  }

  /** Follows `decide`, and appends lines for which the session has no method that would not check again. */
  async note(events: readonly SessionEvent[]): Promise<void> {
    const open = this.#open as OpenSession;
    open.log.notes.push(...events.map((event) => JSON.stringify({ ...event, at: new Date() })));
    // Any call writes them.
    await this.#guarded(open, () => open.session.has(""));
  }

  async bind(caller: Caller, hosted: HostedPolicy, settings: readonly Triple[]): Promise<void> {
    await this.#admit(caller);
    await this.#openUnder(caller, hosted);
    const { forced } = await this.#surroundings.defaults.read(caller.tenant);
    await this.#change(caller, (binding) => ({
      ...binding,
      choice: { policy: hosted.id, settings },
      forced,
    }));
  }

  async addFacts(caller: Caller, added: readonly Triple[]): Promise<void> {
    await this.withMessages(caller, () =>
      this.#change(caller, (binding) => {
        const byText = new Map([...binding.facts, ...added].map((fact) => [JSON.stringify(fact), fact]));
        return { ...binding, facts: [...byText.values()] };
      }),
    );
  }

  /** Returns whether there was anything to end. */
  async end(caller: Caller, endQuestions: () => Promise<void>): Promise<boolean> {
    await this.#admit(caller);
    this.#binding = await this.#readBinding(caller);
    if (!this.#open && !this.#binding) return false;
    await endQuestions();
    await changeRecord(this.#surroundings.storage.records, this.#bindingKey, () => undefined);
    await this.close();
    return true;
  }

  async close(): Promise<void> {
    const open = this.#open;
    this.#open = this.#applied = undefined;
    await open?.session.close();
  }

  async #admit(caller: Caller): Promise<void> {
    if (this.#open?.log.failure) await this.close();
    if (this.#open) checkOwner(this.name, this.#open.owner, caller);
  }

  async #readBinding(caller: Caller): Promise<Binding | undefined> {
    const binding = await readRecord<Binding>(this.#surroundings.storage.records, this.#bindingKey);
    if (binding) checkOwner(this.name, binding.principal, caller);
    return binding;
  }

  /** Opens the session under its own policy, or under the tenant's if it has none or that was forced. */
  async #follow(caller: Caller): Promise<OpenSession> {
    const { storage, defaults } = this.#surroundings;
    if (!this.#open || storage.isShared) this.#binding = await this.#readBinding(caller);
    const timesForced = await defaults.timesForced(caller.tenant);
    const stands = (binding: Binding | undefined): boolean =>
      binding?.choice !== undefined && binding.forced >= timesForced;
    if (!stands(this.#binding)) {
      const { choice, forced } = await defaults.read(caller.tenant);
      // Opening proves the owner, so it comes before any write.
      await this.#openUnder(caller, await this.#policyOf(choice));
      if (choice)
        await this.#change(caller, (latest) => (stands(latest) ? latest : { ...latest, choice, forced }));
    }
    return this.#openUnder(caller, await this.#policyOf(this.#binding?.choice));
  }

  async #policyOf(choice: Choice | undefined): Promise<HostedPolicy | undefined> {
    if (!choice) return undefined;
    const current = this.#open?.hosted;
    return current?.id === choice.policy ? current : this.#surroundings.policies.get(choice.policy);
  }

  async #openUnder(caller: Caller, hosted: HostedPolicy | undefined): Promise<OpenSession> {
    if (this.#open && this.#open.hosted?.id === hosted?.id) return this.#open;
    if (this.#open && hosted) {
      await this.#open.session.update({ policy: hosted.policy, functors: hosted.functors });
      this.#open.log.backlog = Number.POSITIVE_INFINITY;
      this.#open = { ...this.#open, hosted };
      return this.#open;
    }
    await this.close();
    const { name, idPrefix } = this;
    this.#open = await openServedSession({ ...this.#surroundings, name, caller, hosted, idPrefix });
    return this.#open;
  }

  async #change({ principal }: Caller, change: (binding: Binding) => Binding): Promise<void> {
    try {
      this.#binding = await changeRecord<Binding>(
        this.#surroundings.storage.records,
        this.#bindingKey,
        (latest) => withinLimit(change(latest ?? { principal, forced: 0, facts: [] })),
      );
    } catch (error) {
      // The write may have been made or not, and reopening finds out.
      await this.close();
      throw error;
    }
  }

  /** Throws the log's own failure, where the session would word it or turn it into a denial. */
  async #guarded<Result>({ log }: OpenSession, work: () => Promise<Result>): Promise<Result> {
    try {
      const result = await work();
      if (!log.failure) return result;
    } catch (error) {
      if (!log.failure) throw error;
    } finally {
      log.supervise = undefined;
    }
    await this.close();
    throw log.failure;
  }
}

function factsOf(binding: Binding | undefined): Triple[] {
  return [...(binding?.choice?.settings ?? []), ...(binding?.facts ?? [])];
}

function withinLimit(binding: Binding): Binding {
  if (JSON.stringify(factsOf(binding)).length <= limits.factsLength) return binding;
  throw new Refusal(
    "RESOURCE_EXHAUSTED",
    `a session's facts may have at most ${limits.factsLength} characters`,
  );
}
