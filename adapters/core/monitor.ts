import { randomUUID } from "node:crypto";
import {
  createSession,
  type Decision,
  openSession,
  type Policy,
  type Session,
  SharedStarts,
  type SignIn,
  type StoredSession,
} from "../../runtime/index.ts";
import { Conversation } from "./conversation.ts";
import type { Entry } from "./entry.ts";
import { Reporter } from "./monitor-report.ts";
import { Rollout } from "./monitor-rollout.ts";
import type { Call, Caller, MonitorOptions, MonitorUpdate } from "./options.ts";
import { RunningCall } from "./running-call.ts";
import type { MonitorServices } from "./services.ts";
import { type KnownCaller, SessionPool } from "./session-pool.ts";
import { origins } from "./unattributed.ts";
import { validateCaller, validateOptions, validateUpdate } from "./validate.ts";

/** A policy and its sessions, one for each conversation. Agents that work together share one monitor. */
export interface Monitor {
  /** Lends a conversation's session, to add metadata or answer a question. */
  withSession<Result>(
    caller: Caller & { readonly conversation: string },
    work: (session: Session | StoredSession) => Result | Promise<Result>,
  ): Promise<Result>;
  /** Applies to every check from now on, in open conversations too. Throws, and changes nothing, if it is faulty. */
  update(changes: MonitorUpdate): void;
  /** Hands a guest's conversation, with all that it holds, to the principal that they have proved to be. */
  signIn(
    guest: Caller & { readonly conversation: string },
    identity: Pick<SignIn, "principal" | "tenant">,
  ): Promise<void>;
  /** Closes one conversation's session, or all. One in memory is forgotten, and a stored one reopens on use. */
  close(conversation?: string): Promise<void>;
}

const unnamedPrefix = "unnamed-";
const rememberedWarnings = 1000;

function known(caller: Caller, conversation: string): KnownCaller {
  validateCaller(caller);
  const { roles, entity, tenant } = caller;
  // A principal that was looked up and not found must not become the default one.
  const principal = "principal" in caller ? (caller.principal ?? null) : "local";
  return { conversation, principal, roles, entity, tenant };
}

export class PolicyMonitor implements Monitor, MonitorServices {
  settings: MonitorOptions;
  readonly pool: SessionPool;
  readonly #warned = new Set<string>();
  readonly #reporter = new Reporter((message) => this.warn(message));

  constructor(policy: Policy<unknown>, settings: MonitorOptions) {
    validateOptions(settings);
    this.settings = settings;
    const {
      store,
      functors,
      candidate,
      limits,
      metadata,
      maxSessions = 1000,
      sharedStarts = new SharedStarts(),
    } = settings;
    if (store !== undefined && settings.sharedStarts !== undefined)
      throw new TypeError("`sharedStarts` is for sessions in memory: a store keeps its own");
    const fixed = { limits, metadata, onWarning: (message: string): void => this.warnOnce(message) };
    const first = { functors: functors as object | undefined, candidate, settings: settings.settings };
    // A missing functor should fail at start-up, and not at the first request.
    createSession(policy, { ...fixed, ...first, sharedStarts });
    this.pool = new SessionPool({
      capacity: maxSessions,
      rollout: new Rollout({ policy, ...first }, fixed.onWarning),
      warn: (message) => this.warn(message),
      open: ({ conversation, ...identity }, { policy: current, ...changing }) => {
        const options = { ...fixed, ...changing, ...identity };
        return store === undefined
          ? createSession(current, { ...options, sharedStarts })
          : openSession(current, store, conversation, options);
      },
    });
  }

  static of(monitor: Monitor): PolicyMonitor {
    if (monitor instanceof PolicyMonitor) return monitor;
    throw new TypeError("expected the result of `createMonitor`");
  }

  /** Inside one of this monitor's tool calls, it is that call's conversation, whatever `caller` says. */
  conversation(caller: Caller, history: readonly Entry[] = []): Conversation {
    const call = RunningCall.current();
    if (call?.conversation.monitor === this) {
      const outer = call.conversation;
      // A timer or a queue that the handler began keeps its context, and may go on to serve others.
      const isSameCaller = (["conversation", "principal", "tenant"] as const).every(
        (field) => (caller[field] ?? outer.caller[field]) === outer.caller[field],
      );
      if (call.running || isSameCaller) return new Conversation(this, outer.caller, call);
    }
    const fromElsewhere = call?.running === true;
    if (fromElsewhere) call.readUnattributed(origins.foreign);
    const continued = history.findLast(({ mark }) => mark?.conversation.startsWith(unnamedPrefix));
    const id = caller.conversation ?? continued?.mark?.conversation ?? unnamedPrefix + randomUUID();
    return new Conversation(this, known(caller, id), undefined, fromElsewhere);
  }

  withSession<Result>(
    caller: Caller & { readonly conversation: string },
    work: (session: Session | StoredSession) => Result | Promise<Result>,
  ): Promise<Result> {
    return this.pool.use(known(caller, caller.conversation), async ({ session }) => work(session));
  }

  close(conversation?: string): Promise<void> {
    return this.pool.close(conversation);
  }

  update(changes: MonitorUpdate): void {
    validateUpdate(changes);
    const { observeOnly = this.settings.observeOnly, ...others } = changes;
    this.pool.rollout.update(others);
    this.settings = { ...this.settings, observeOnly };
  }

  async signIn(
    guest: Caller & { readonly conversation: string },
    identity: Pick<SignIn, "principal" | "tenant">,
  ): Promise<void> {
    await this.pool.signIn(known(guest, guest.conversation), identity);
  }

  report(decision: Decision, call: Call): Promise<void> {
    return this.#reporter.report(this.settings, this.pool.rollout.current.policy.hash, decision, call);
  }

  requireAccepted(name: string, why: string): void {
    const problem = `\`${name}\` cannot be checked: ${why}`;
    if (!this.settings.observeOnly && !this.settings.unchecked?.includes(name)) {
      throw new Error(`${problem}; remove it, or name it in the monitor's \`unchecked\``);
    }
    this.warnOnce(problem);
  }

  warn(message: string): void {
    if (this.settings.onWarning === undefined) process.emitWarning(message, "SasyWarning");
    else this.settings.onWarning(message);
  }

  warnOnce(message: string): void {
    if (this.#warned.has(message)) return;
    if (this.#warned.size === rememberedWarnings) this.#warned.clear();
    this.#warned.add(message);
    this.warn(message);
  }
}

export function createMonitor<Functors>(
  policy: Policy<Functors>,
  ...[options]: Record<never, never> extends Functors
    ? [options?: MonitorOptions<Functors>]
    : [options: MonitorOptions<Functors>]
): Monitor {
  return new PolicyMonitor(policy as Policy<unknown>, (options ?? {}) as MonitorOptions);
}
