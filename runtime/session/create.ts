import type { Action } from "../action.ts";
import type { CheckContext } from "../check/checker.ts";
import { type Evaluation, evaluationOf, updated, withSettingsChecked } from "../check/evaluation.ts";
import { Waits } from "../check/waits.ts";
import type { Decision } from "../decision.ts";
import type { Policy } from "../evaluator/policy.ts";
import { History } from "../history/history.ts";
import { readAction, readActions } from "../input/action.ts";
import {
  fieldsOf,
  optionalFunction,
  optionalString,
  stringOf,
  stringsOf,
  triplesOf,
  wrongType,
} from "../input/fields.ts";
import { readMessage, readMessages } from "../input/message.ts";
import {
  evaluationFields,
  identityFields,
  identityOf,
  metadataOf,
  readAnswer,
  readRoles,
  readSignIn,
  rolloutFields,
} from "../input/options.ts";
import { headerEvent } from "../log/write.ts";
import type { Message, MetadataFact, RecordedMessage } from "../message.ts";
import type { Identity, OptionsParameter, SignIn, Update } from "../options.ts";
import type { Answer, Question } from "../question.ts";
import { SessionCore } from "./core.ts";
import { Facts } from "./facts.ts";
import { defaultStarts, SharedStarts } from "./shared-starts.ts";
import type { BeginDecision, Session, SessionOptions } from "./types.ts";

const optionFields = [...identityFields, ...evaluationFields, ...rolloutFields, "onEvent", "sharedStarts"];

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
  if (evaluation.settings !== undefined) new Facts(history, undefined).settle(evaluation.settings);
  const { sharedStarts } = fields;
  if (sharedStarts !== undefined && !(sharedStarts instanceof SharedStarts))
    throw wrongType("`sharedStarts`", "a `new SharedStarts()`", sharedStarts);
  const core = new SessionCore(evaluation, history, onEvent);
  onEvent?.(headerEvent(history.world));
  return new MemorySession(core, withSettingsChecked(evaluation), sharedStarts);
}

class MemorySession implements Session {
  readonly #core: SessionCore;
  readonly #sizeLimit: number;
  readonly #hasOwnStarts: boolean;
  #context: CheckContext & { readonly starts: SharedStarts | undefined };

  constructor(core: SessionCore, evaluation: Evaluation, starts: SharedStarts | undefined) {
    this.#core = core;
    this.#sizeLimit = evaluation.limits.messageSize;
    this.#hasOwnStarts = starts !== undefined;
    const { policy, candidate } = evaluation;
    const shares = policy.shares || candidate?.shares;
    this.#context = { evaluation, starts: starts ?? (shares ? defaultStarts(policy) : undefined) };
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
    this.#core.facts.add(triplesOf(facts, "`facts`"));
  }

  setMetadata(facts: readonly MetadataFact[]): void {
    this.#core.facts.replaceAll(triplesOf(facts, "`facts`"));
  }

  update(changes: Update): void {
    const { starts } = this.#context;
    const evaluation = updated(this.#context.evaluation, changes);
    this.#context = {
      evaluation,
      starts: this.#hasOwnStarts ? starts : defaultStarts(evaluation.policy, starts),
    };
    if (evaluation.settings !== undefined) this.#core.facts.settle(evaluation.settings);
  }

  signIn(identity: SignIn): void {
    this.#core.signIn(readSignIn(identity));
  }

  identify(identity: Pick<Identity, "roles" | "entity">): void {
    this.#core.identify(readRoles(identity));
  }

  check(action: Action, inputs: readonly string[]): Decision {
    return this.#core.check(
      this.#context,
      readAction(action, this.#sizeLimit),
      stringsOf(inputs, "`inputs`"),
    );
  }

  checkAll(actions: readonly Action[], inputs: readonly string[]): Decision[] {
    return this.#core.checkAll(
      this.#context,
      readActions(actions, this.#sizeLimit),
      stringsOf(inputs, "`inputs`"),
    );
  }

  begin(action: Action, inputs: readonly string[], key?: string): BeginDecision {
    const proposal = readAction(action, this.#sizeLimit);
    return this.#core.begin(
      this.#context,
      proposal,
      stringsOf(inputs, "`inputs`"),
      optionalString(key, "`key`"),
    );
  }

  async checkAsync(action: Action, inputs: readonly string[]): Promise<Decision> {
    const [proposal, ids] = [readAction(action, this.#sizeLimit), stringsOf(inputs, "`inputs`")];
    return this.#waiting((context) => this.#core.check(context, proposal, ids));
  }

  async beginAsync(action: Action, inputs: readonly string[], key?: string): Promise<BeginDecision> {
    const [proposal, ids] = [readAction(action, this.#sizeLimit), stringsOf(inputs, "`inputs`")];
    const name = optionalString(key, "`key`");
    return this.#waiting((context) => this.#core.begin(context, proposal, ids, name));
  }

  async preview(action: Action, inputs: readonly string[]): Promise<Decision> {
    const [proposal, ids] = [readAction(action, this.#sizeLimit), stringsOf(inputs, "`inputs`")];
    return this.#waiting((context) => this.#core.preview(context, proposal, ids));
  }

  /** The check keeps the policy and the roles that it was made under, whatever changes while it waits. */
  #waiting<Result>(attempt: (context: CheckContext) => Result): Promise<Result> {
    const { history } = this.#core;
    const ours = history.world;
    const waits = new Waits(this.#context.evaluation.limits.waitMilliseconds);
    const context = { ...this.#context, waits };
    return waits.through(() => {
      const latest = history.world;
      if (latest === ours || latest.principal !== ours.principal) return attempt(context);
      this.#core.identify(ours);
      try {
        return attempt(context);
      } finally {
        this.#core.identify(latest);
      }
    });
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
