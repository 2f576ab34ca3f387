// All that the core asks of a coding agent. The README in the folder of hosts says how to add one.
import type { MetadataFact } from "../../runtime/index.ts";
import type { Approval, ApprovalBook } from "./approvals/book.ts";
import type { Configuration } from "./configuration.ts";
import type { HostEvent } from "./events.ts";
import type { GraphBuilder, History, Setting } from "./graph/builder.ts";
import type { HostCall } from "./graph/calls.ts";
import type { Ledger } from "./graph/ledger.ts";
import type { LoadedPolicy } from "./policy/library.ts";
import type { Caller, Environment, Reply } from "./protocol.ts";
import type { Installation } from "./settings/installation.ts";

/** All that is known of an event before the graph is consulted. */
export interface EventContext {
  readonly host: Host;
  readonly event: HostEvent;
  readonly caller: Caller;
  readonly configuration: Configuration;
  readonly policy: LoadedPolicy;
  readonly setting: Setting;
}

/** The same, with what the guard holds of its conversation. */
export interface ConversationContext extends EventContext {
  readonly ledger: Ledger;
  readonly book: ApprovalBook;
}

/** A verdict other than allow, as it is to be delivered. */
export interface Objection {
  /** `ask` comes only where `prompts` holds. */
  readonly kind: "ask" | "block";
  /** For the user if it asks, and for the agent if it blocks. */
  readonly text: string;
  /** What the user can settle. An `answer` event settles those that are `askable`. */
  readonly approvals: readonly Approval[];
}

export interface Host {
  /** As `--host` takes it. */
  readonly name: string;
  /** As its users write it. */
  readonly title: string;
  readonly installation: Installation;

  /** Throws an `EventError` for anything else than an event of this host. */
  parse(text: string): HostEvent;
  /** The folder in which it was started, if that can be told. */
  project?(environment: Environment, event: HostEvent): string | undefined;
  /** Makes the reader of one conversation's transcripts. */
  history(graph: GraphBuilder): History;
  /** The folders and files, beside the event's transcript, that hold the conversation. */
  transcripts?(event: HostEvent): readonly string[];
  /** Further rows of `ActionMetadata`, such as `unseen_input`. */
  facts?(context: EventContext): readonly MetadataFact[];

  /** Whether it can be relied on to put an ask to the user. Where it cannot, the core blocks and offers an approval. */
  prompts(context: EventContext): boolean;
  word(objection: Objection, context: EventContext): Reply;
  /** How the agent can put these approvals to the user, if it can. Otherwise the user answers in a terminal. */
  offer?(approvals: readonly Approval[], context: ConversationContext): string | undefined;
  /** Why a call that the policy allows must be refused all the same. */
  screen?(call: HostCall, context: ConversationContext): string | undefined;
  /** Sees each event once it is recorded. Returns why an event that is no call is refused, if it is. */
  observe?(context: ConversationContext): string | undefined;
}
