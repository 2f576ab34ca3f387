import { join } from "node:path";
import { fileStore } from "../../../adapters/file/index.ts";
import { InputError } from "../../../frame/errors.ts";
import { visible } from "../../../stdlib/text/visible.ts";
import { ApprovalBook } from "../approvals/book.ts";
import { readConfiguration } from "../configuration.ts";
import { EventError } from "../events.ts";
import { settingOf } from "../facts/action.ts";
import { Lookups } from "../facts/lookups.ts";
import { workspaceFacts } from "../facts/workspace.ts";
import type { Toolset } from "../functors/toolset.ts";
import type { Host } from "../host.ts";
import { pass } from "../judge/replies.ts";
import { PolicyLibrary } from "../policy/library.ts";
import { describeError } from "../problems.ts";
import { type Caller, type DaemonStatus, type Reply, type Request, stateFiles } from "../protocol.ts";
import { claimState } from "../state.ts";
import { Conversations } from "./conversations.ts";

/** A host that is killed never says that its conversation has ended. */
const idleMilliseconds = 15 * 60_000;

/** Answers the requests to one daemon. */
export class Service {
  readonly #book: ApprovalBook;
  readonly #conversations: Conversations;
  readonly #hosts: readonly Host[];
  readonly #toolsets: readonly Toolset[];
  readonly #policies: PolicyLibrary;
  readonly #lookups = new Lookups();
  #hasGarbage = false;

  /** A hook that names no host gets the first. */
  constructor(home: string, hosts: readonly Host[], toolsets: readonly Toolset[]) {
    this.#hosts = hosts;
    this.#toolsets = toolsets;
    this.#policies = new PolicyLibrary(toolsets);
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
      if (request.command === "hook") return await this.#hook(request.event, request.host, request);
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

  async #hook(text: string, name: string | undefined, caller: Caller): Promise<Reply> {
    const host = this.#hosts.find((each) => name === undefined || each.name === name);
    if (!host)
      throw new InputError(
        `there is no host \`${name}\`; the hosts are ${this.#hosts.map((each) => each.name).join(", ")}`,
      );
    const event = host.parse(text);
    const { news } = event;
    if (news.kind === "end") return this.#release(event.session).then(() => pass);
    const configuration = readConfiguration(caller);
    const policy = await this.#policies.load(configuration.policy);
    const setting = settingOf(event, host, this.#toolsets, caller.environment);
    const context = { host, event, caller, configuration, policy, setting };
    // Before the conversation's turn, so that a slow look-up holds up no other call.
    const lookups =
      news.kind === "call"
        ? [this.#lookups.factsAbout(news.call, context), workspaceFacts(news.call, context)]
        : [];
    const facts = (await Promise.all(lookups)).flat();
    return this.#conversations.use(context, async (conversation) => {
      const refusal = await conversation.take(context);
      if (news.kind === "call") return conversation.judge(news, facts, context);
      await conversation.save();
      return refusal === undefined ? pass : { refusal: visible(refusal) };
    });
  }
}
