import { existsSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import {
  type Decision,
  type MetadataFact,
  openSession,
  type Store,
  type StoredSession,
} from "../../../runtime/index.ts";
import type { ApprovalBook } from "../approvals/book.ts";
import { summaryOf } from "../approvals/wording.ts";
import { logDecision } from "../decisions.ts";
import { EventError, type News } from "../events.ts";
import { settingOf } from "../facts/action.ts";
import { GraphBuilder } from "../graph/builder.ts";
import type { HostCall } from "../graph/calls.ts";
import { Ledger } from "../graph/ledger.ts";
import type { ConversationContext, EventContext } from "../host.ts";
import { deliver, refuseForgery, withoutForeignTransforms } from "../judge/deliver.ts";
import type { LoadedPolicy } from "../policy/library.ts";
import { type Reply, spoolFolder } from "../protocol.ts";

/** What all conversations of a daemon share. */
export interface Shared {
  readonly home: string;
  readonly store: Store;
  readonly book: ApprovalBook;
}

/** One conversation: its graph, and the stored session that holds it. Calls must not overlap. */
export class Conversation {
  readonly policy: LoadedPolicy;
  readonly #ledger: Ledger;
  readonly #id: string;
  readonly #session: StoredSession;
  readonly #graph: GraphBuilder;
  readonly #shared: Shared;

  private constructor(
    { host, event, policy, setting }: EventContext,
    session: StoredSession,
    ledger: Ledger,
    shared: Shared,
  ) {
    this.policy = policy;
    this.#ledger = ledger;
    this.#id = event.session;
    this.#session = session;
    this.#graph = new GraphBuilder(ledger, setting.toolsets, host);
    this.#shared = shared;
  }

  static async open(context: EventContext, shared: Shared): Promise<Conversation> {
    const { policy, functors } = context.policy;
    const session = await openSession(policy, shared.store, context.event.session, { functors });
    return new Conversation(context, session, new Ledger(await session.messages()), shared);
  }

  close(): Promise<void> {
    return this.#session.close();
  }

  /** Takes in the event, after any that arrived while there was no daemon to record them. Gives the host's refusal. */
  async take(context: EventContext): Promise<string | undefined> {
    const { host, setting, caller } = context;
    const folder = spoolFolder(this.#shared.home, this.#id);
    const spooled = existsSync(folder) ? readdirSync(folder).filter((name) => name.endsWith(".json")) : [];
    for (const file of spooled.sort().map((name) => join(folder, name))) {
      try {
        const event = host.parse(readFileSync(file, "utf8"));
        this.#record({
          ...context,
          event,
          setting: settingOf(event, host, setting.toolsets, caller.environment),
        });
      } catch (error) {
        // What a malformed event would have told comes with the transcript.
        if (!(error instanceof EventError)) throw error;
      }
      await this.save();
      rmSync(file);
    }
    const refusal = this.#record(context);
    await this.#applyJudgements();
    return refusal;
  }

  save(): Promise<void> {
    return this.#ledger.flush(this.#session);
  }

  async judge(
    { call, isTrial }: Extract<News, { kind: "call" }>,
    metadata: readonly MetadataFact[],
    given: EventContext,
  ): Promise<Reply> {
    const { obstacle } = this.#graph.history;
    if (obstacle !== undefined) return { refusal: obstacle };
    const context = this.#within(given);
    const { host, event, configuration } = context;
    const check = this.#graph.propose(call, event.agent);
    await this.save();
    const action = { tool: call.tool, args: call.args, metadata };
    const ruling = withoutForeignTransforms(
      await this.#session.check(action, [String(check.id)]),
      this.#ledger,
    );
    const forgery = ruling.verdict === "allow" ? this.#screen(call, context) : undefined;
    const { verdict, reasons } = forgery ?? ruling;
    const { outcome, reply, approvals } = forgery
      ? refuseForgery(forgery, context)
      : deliver(ruling, call, context);
    // The start is stored with the next event, which spares the hook a flush of the disk.
    if (!isTrial && outcome !== "blocked" && outcome !== "prompted") this.#graph.start(call, check);
    logDecision(this.#shared.home, {
      at: new Date().toISOString(),
      session: this.#id,
      host: host.name,
      agent: event.agent,
      call: summaryOf(call),
      verdict,
      outcome,
      reasons,
      approvals: approvals.map(({ id }) => id),
      check: String(check.id),
      policy: configuration.policy,
    });
    return reply;
  }

  #within(context: EventContext): ConversationContext {
    return { ...context, ledger: this.#ledger, book: this.#shared.book };
  }

  /** The denial of a question that only looks like one of the guard's. */
  #screen(call: HostCall, context: ConversationContext): Decision | undefined {
    const message = context.configuration.observeOnly ? undefined : context.host.screen?.(call, context);
    if (message === undefined) return undefined;
    return { verdict: "deny", reasons: [{ kind: "block", message, suggestion: "" }], transforms: [] };
  }

  #record(context: EventContext): string | undefined {
    const { host, event, setting } = context;
    const { news } = event;
    const { book } = this.#shared;
    this.#graph.take(event, setting);
    if (news.kind === "answer") {
      // A denial is released from the terminal alone.
      const isOpen = book
        .all(this.#id)
        .some(({ id, state, askable }) => id === news.approval && state === "pending" && askable);
      if (isOpen) book.settle(news.approval, news.approved);
    }
    return host.observe?.(this.#within(context));
  }

  /** Moves the user's answers about hidden text into the session, where the policy reads them. */
  async #applyJudgements(): Promise<void> {
    const { book } = this.#shared;
    for (const approval of book.all(this.#id)) {
      const { kind, state, subject } = approval;
      if (kind !== "source" || state === "pending" || state === "spent") continue;
      await this.#session.addMetadata([
        [state === "approved" ? "detaint_approved" : "detaint_denied", subject],
      ]);
      book.change(approval, { state: "spent" });
    }
  }
}
