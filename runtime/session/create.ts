import type { Action } from "../action.ts";
import type { Decision } from "../decision.ts";
import type { Policy } from "../evaluator/policy.ts";
import { readAction, readActions } from "../input/action.ts";
import {
  fieldsOf,
  optionalFunction,
  optionalString,
  stringOf,
  stringsOf,
  triplesOf,
} from "../input/fields.ts";
import { readMessage, readMessages } from "../input/message.ts";
import {
  evaluationFields,
  identityFields,
  identityOf,
  metadataOf,
  readAnswer,
  readRoles,
} from "../input/options.ts";
import { headerEvent } from "../log/write.ts";
import type { Message, MetadataFact, RecordedMessage } from "../message.ts";
import { SessionCore } from "./core.ts";
import { evaluationOf } from "./engines.ts";
import { History } from "./history.ts";
import type {
  Answer,
  BeginDecision,
  Identity,
  OptionsParameter,
  Question,
  Session,
  SessionOptions,
} from "./types.ts";

const optionFields = [...identityFields, ...evaluationFields, "onEvent"];

/** A session that lives in memory. Throws if `options` lack one of the policy's functors. */
export function createSession<Functors>(
  policy: Policy<Functors>,
  ...options: OptionsParameter<SessionOptions<NoInfer<Functors>>>
): Session;
export function createSession(policy: Policy<unknown>, options: unknown = {}): Session {
  const fields = fieldsOf(options, "the options", optionFields);
  const evaluation = evaluationOf(policy, fields);
  const history = new History(identityOf(fields));
  history.addFacts(metadataOf(fields));
  const onEvent = optionalFunction<SessionOptions["onEvent"]>(fields.onEvent, "`onEvent`");
  const core = new SessionCore(evaluation, history, onEvent);
  onEvent?.(headerEvent(history.world));
  return new MemorySession(core, evaluation.limits.messageSize);
}

class MemorySession implements Session {
  readonly #core: SessionCore;
  readonly #sizeLimit: number;

  constructor(core: SessionCore, sizeLimit: number) {
    this.#core = core;
    this.#sizeLimit = sizeLimit;
  }

  record(message: Message): string {
    return this.#core.record(readMessage(message, this.#sizeLimit));
  }

  recordEvents(messages: readonly Message[]): string[] {
    return this.#core.recordEvents(readMessages(messages, this.#sizeLimit));
  }

  resolveEvents(messages: readonly Message[]): string[] {
    return this.#core.resolveEvents(readMessages(messages, this.#sizeLimit));
  }

  addMetadata(facts: readonly MetadataFact[]): void {
    this.#core.addMetadata(triplesOf(facts, "`facts`"));
  }

  identify(identity: Pick<Identity, "roles" | "entity">): void {
    this.#core.identify(readRoles(identity));
  }

  check(action: Action, inputs: readonly string[]): Decision {
    return this.#core.check(readAction(action, this.#sizeLimit), stringsOf(inputs, "`inputs`"));
  }

  checkAll(actions: readonly Action[], inputs: readonly string[]): Decision[] {
    return this.#core.checkAll(readActions(actions, this.#sizeLimit), stringsOf(inputs, "`inputs`"));
  }

  begin(action: Action, inputs: readonly string[], key?: string): BeginDecision {
    const proposal = readAction(action, this.#sizeLimit);
    return this.#core.begin(proposal, stringsOf(inputs, "`inputs`"), optionalString(key, "`key`"));
  }

  answer(question: string, answer: Answer): void {
    this.#core.answer(stringOf(question, "the question's ID"), readAnswer(answer));
  }

  has(id: string): boolean {
    return this.#core.has(id);
  }

  message(id: string): RecordedMessage | undefined {
    return this.#core.message(id);
  }

  messages(from?: number): RecordedMessage[] {
    return this.#core.messages(from);
  }

  idsOf(key: string): string[] {
    return this.#core.idsOf(key);
  }

  question(id: string): Question | undefined {
    return this.#core.question(id);
  }

  openQuestions(): Question[] {
    return this.#core.openQuestions();
  }
}
