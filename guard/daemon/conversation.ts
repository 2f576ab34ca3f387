import { existsSync, readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import {
  type Decision,
  type MetadataFact,
  openSession,
  type Store,
  type StoredSession,
} from "../../runtime/index.ts";
import type { ApprovalBook } from "../approvals/book.ts";
import { pose, questionTool, takeAnswers } from "../approvals/questions.ts";
import { summaryOf } from "../approvals/wording.ts";
import { logDecision } from "../decisions.ts";
import { EventError, type HookEvent, parseEvent } from "../events.ts";
import { type Occasion, settingOf } from "../facts/action.ts";
import { GraphBuilder, type Setting } from "../graph/builder.ts";
import type { Call } from "../graph/calls.ts";
import { Ledger } from "../graph/ledger.ts";
import { objectOf } from "../json.ts";
import { deliver, refuseForgery, withoutForeignTransforms } from "../judge/deliver.ts";
import type { LoadedPolicy } from "../policy/library.ts";
import { type Reply, spoolFolder } from "../protocol.ts";
import { hasNewAnswerer, noteSettings } from "../settings/watch.ts";

/** What all conversations of a daemon share. */
export interface Shared {
  readonly home: string;
  readonly store: Store;
  readonly book: ApprovalBook;
}

/** One conversation of Claude Code: its graph, and the stored session that holds it. Calls must not overlap. */
export class Conversation {
  readonly policy: LoadedPolicy;
  readonly ledger: Ledger;
  readonly #id: string;
  readonly #session: StoredSession;
  readonly #graph: GraphBuilder;
  readonly #shared: Shared;

  private constructor(
    id: string,
    policy: LoadedPolicy,
    session: StoredSession,
    ledger: Ledger,
    shared: Shared,
  ) {
    this.policy = policy;
    this.ledger = ledger;
    this.#id = id;
    this.#session = session;
    this.#graph = new GraphBuilder(ledger);
    this.#shared = shared;
  }

  static async open(id: string, policy: LoadedPolicy, shared: Shared): Promise<Conversation> {
    const session = await openSession(policy.policy, shared.store, id, { functors: policy.functors });
    return new Conversation(id, policy, session, new Ledger(await session.messages()), shared);
  }

  close(): Promise<void> {
    return this.#session.close();
  }

  /** Takes in the event, after any that arrived while there was no daemon to record them. */
  async take({ event, setting, caller }: Occasion): Promise<void> {
    const folder = spoolFolder(this.#shared.home, this.#id);
    const spooled = existsSync(folder) ? readdirSync(folder).filter((name) => name.endsWith(".json")) : [];
    for (const file of spooled.sort().map((name) => join(folder, name))) {
      try {
        const earlier = parseEvent(readFileSync(file, "utf8"));
        this.#record(earlier, settingOf(earlier, caller));
      } catch (error) {
        // What a malformed event would have told comes with the transcript.
        if (!(error instanceof EventError)) throw error;
      }
      await this.save();
      rmSync(file);
    }
    this.#record(event, setting);
    await this.#applyJudgements();
  }

  save(): Promise<void> {
    return this.ledger.flush(this.#session);
  }

  async judge(call: Call, metadata: readonly MetadataFact[], occasion: Occasion): Promise<Reply> {
    if (this.#graph.awaitsHistory) {
      return {
        refusal:
          "sasy-guard cannot judge this call until Claude Code has saved the forked conversation. Repeat the call.",
      };
    }
    const { home, book } = this.#shared;
    const { event, configuration } = occasion;
    const check = this.#graph.propose(call, event.agent_id);
    await this.save();
    const given = { call, occasion, ledger: this.ledger, book };
    const action = { tool: call.tool, args: call.args, metadata };
    const ruling = withoutForeignTransforms(
      await this.#session.check(action, [String(check.id)]),
      this.ledger,
    );
    const forgery = ruling.verdict === "allow" ? this.#screen(call, occasion) : undefined;
    const { verdict, reasons } = forgery ?? ruling;
    const { outcome, reply, approvals } = forgery ? refuseForgery(forgery, given) : deliver(ruling, given);
    // The start is stored with the next event, which spares the hook a flush of the disk.
    if (outcome !== "blocked" && outcome !== "prompted") this.#graph.start(call, check);
    logDecision(home, {
      at: new Date().toISOString(),
      session: this.#id,
      agent: event.agent_id,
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

  /** The denial of a question that only looks like one of the guard's. */
  #screen(call: Call, { event, configuration }: Occasion): Decision | undefined {
    if (call.tool !== questionTool || event.agent_id || configuration.observeOnly) return undefined;
    const message = pose(call, this.#id, this.#shared.book);
    if (message === undefined) return undefined;
    return { verdict: "deny", reasons: [{ kind: "block", message, suggestion: "" }], transforms: [] };
  }

  #record(event: HookEvent, setting: Setting): void {
    const { hook_event_name: name, call } = event;
    const isLaunch = name === "SessionStart" && ["startup", "resume"].includes(event.source ?? "");
    if (isLaunch || !this.ledger.find("settings")) noteSettings(this.ledger, setting);
    this.#graph.take(event, setting);
    if (call?.tool_name !== questionTool) return;
    const isTrusted = !hasNewAnswerer(this.ledger, setting) && !event.agent_id;
    if (name !== "PostToolUse" || call.tool_use_id === undefined) return;
    takeAnswers(call.tool_use_id, isTrusted ? objectOf(call.tool_response) : {}, this.#id, this.#shared.book);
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
