import { join } from "node:path";
import { fileStore } from "../../adapters/file/index.ts";
import { InputError } from "../../cli/errors.ts";
import { visible } from "../../stdlib/text/visible.ts";
import { ApprovalBook } from "../approvals/book.ts";
import { isEnabled, readConfiguration } from "../configuration.ts";
import { EventError, parseEvent } from "../events.ts";
import { type Occasion, settingOf } from "../facts/action.ts";
import { Lookups } from "../facts/lookups.ts";
import { workspaceFacts } from "../facts/workspace.ts";
import { callOf } from "../graph/builder.ts";
import type { Ledger } from "../graph/ledger.ts";
import { pass } from "../judge/replies.ts";
import { PolicyLibrary } from "../policy/library.ts";
import { describeError } from "../problems.ts";
import {
  type Caller,
  type DaemonStatus,
  gateEvents,
  type Reply,
  type Request,
  stateFiles,
} from "../protocol.ts";
import { hasNewAnswerer, switchOffIn } from "../settings/watch.ts";
import { claimState } from "../state.ts";
import { Conversations } from "./conversations.ts";

/** A host that is killed sends no `SessionEnd`. */
const idleMilliseconds = 15 * 60_000;

function reviewSettings(ledger: Ledger, { setting, configuration, caller }: Occasion): Reply {
  hasNewAnswerer(ledger, setting);
  const objects =
    !caller.managed && !configuration.observeOnly && isEnabled(configuration, "config_persistence");
  const cause = objects && switchOffIn(ledger, setting);
  if (!cause) return pass;
  return {
    refusal: visible(`This would switch sasy-guard off: ${cause}. If you meant to, restart Claude Code.`),
  };
}

/** Answers the requests to one daemon. */
export class Service {
  readonly #book: ApprovalBook;
  readonly #conversations: Conversations;
  readonly #policies = new PolicyLibrary();
  readonly #lookups = new Lookups();
  #hasGarbage = false;

  constructor(home: string) {
    claimState(home);
    this.#book = new ApprovalBook(home);
    const store = fileStore(join(home, stateFiles.sessions), {
      onNotice: console.error,
      waitMilliseconds: 2_000,
    });
    this.#conversations = new Conversations({ home, store, book: this.#book });
  }

  async answer(request: Request): Promise<Reply> {
    try {
      if (request.command === "hook") return await this.#hook(request.event, request);
      if (request.command === "settle") {
        return { output: JSON.stringify(this.#book.settle(request.id, request.approved)) };
      }
      if (request.command === "status") return { output: JSON.stringify(this.#status()) };
      return { failure: "the daemon does not know this request; it may be of another release" };
    } catch (error) {
      if (error instanceof EventError) {
        return {
          refusal: visible(`sasy-guard blocked this, since the hook's input is malformed: ${error.message}`),
        };
      }
      if (!(error instanceof InputError)) console.error(new Date().toISOString(), error);
      return { failure: visible(describeError(error)) };
    }
  }

  /** Lets go of what is no longer in use. */
  async sweep(): Promise<void> {
    for (const id of this.#conversations.idleFor(idleMilliseconds)) await this.#release(id);
    this.#book.discardOld();
    // An idle process allocates nothing, so nothing else would prompt a collection.
    if (this.#hasGarbage) globalThis.gc?.();
    this.#hasGarbage = false;
  }

  #status(): DaemonStatus {
    const { heapUsed } = process.memoryUsage();
    return { pid: process.pid, sessions: this.#conversations.size, heapBytes: heapUsed };
  }

  async #release(id: string): Promise<void> {
    await this.#conversations.release(id);
    this.#hasGarbage = true;
  }

  async #hook(text: string, caller: Caller): Promise<Reply> {
    const event = parseEvent(text);
    const { hook_event_name: name, session_id: id } = event;
    if (name === "SessionEnd") return this.#release(id).then(() => pass);
    const configuration = readConfiguration(caller);
    const policy = await this.#policies.load(configuration.policy);
    const occasion = { event, caller, configuration, policy, setting: settingOf(event, caller) };
    const call = gateEvents.includes(name) && event.call ? callOf(event.call) : undefined;
    // Before the conversation's turn, so that a slow look-up holds up no other call.
    const lookups = call ? [this.#lookups.factsAbout(call, occasion), workspaceFacts(call, occasion)] : [];
    const facts = (await Promise.all(lookups)).flat();
    return this.#conversations.use(id, policy, async (conversation) => {
      await conversation.take(occasion);
      if (call) return conversation.judge(call, facts, occasion);
      const reply = name === "ConfigChange" ? reviewSettings(conversation.ledger, occasion) : pass;
      await conversation.save();
      return reply;
    });
  }
}
