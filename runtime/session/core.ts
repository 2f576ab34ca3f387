import type { Decision } from "../decision.ts";
import type { ToolFact, Triple } from "../evaluator/world.ts";
import { blankContent } from "../graph/content.ts";
import { inputsFrom } from "../graph/edges.ts";
import type { Node } from "../graph/node.ts";
import type { Call, Proposal } from "../input/action.ts";
import type { Draft } from "../input/message.ts";
import { timeText } from "../input/time.ts";
import type { SessionEvent } from "../log/events.ts";
import { actionOf, asText, asValue, checkEvent, idsOf, messageEvent, recordedMessage } from "../log/write.ts";
import type { RecordedMessage } from "../message.ts";
import { Engines, type Evaluation, hasRolesOf, type Roles } from "./engines.ts";
import type { History } from "./history.ts";
import { type Asked, type Ground, questionOf } from "./questions.ts";
import { Recorder } from "./recorder.ts";
import { CheckRequest, decide } from "./request.ts";
import type { Answer, BeginDecision, Question } from "./types.ts";
import { warnOfUnreadFacts } from "./warnings.ts";

/** What a session does, on input that has been read. A method that throws has changed nothing. */
export class SessionCore {
  readonly #evaluation: Evaluation;
  readonly #history: History;
  readonly #recorder: Recorder;
  readonly #log: ((event: SessionEvent) => void) | undefined;
  readonly #engines: Engines;

  constructor(evaluation: Evaluation, history: History, log: ((event: SessionEvent) => void) | undefined) {
    this.#evaluation = evaluation;
    this.#history = history;
    this.#recorder = new Recorder(history);
    this.#log = log;
    this.#engines = new Engines(evaluation, history.world);
  }

  record(draft: Draft): string {
    const count = this.#history.graph.nodes.length;
    const node = this.#recorder.record(draft);
    if (node.index === count) this.#log?.(messageEvent(node));
    return node.id;
  }

  recordEvents(drafts: readonly Draft[]): string[] {
    return this.#logged(() => this.#recorder.recordAll(drafts));
  }

  resolveEvents(drafts: readonly Draft[]): string[] {
    return this.#logged(() => this.#recorder.resolveAll(drafts));
  }

  #logged(record: () => readonly Node[]): string[] {
    const { nodes } = this.#history.graph;
    const count = nodes.length;
    const ids = idsOf(record());
    if (this.#log !== undefined) for (const node of nodes.slice(count)) this.#log(messageEvent(node));
    return ids;
  }

  addMetadata(facts: readonly Triple[]): void {
    const added = this.#history.addFacts(facts);
    if (added.length > 0) this.#log?.({ type: "metadata", facts: added.map((fact) => [...fact]) });
  }

  identify({ roles, entity }: Roles): void {
    const { world } = this.#history;
    if (hasRolesOf(world, { roles, entity })) return;
    this.#history.setRoles(roles, entity);
    this.#log?.({ type: "roles", roles: [...roles], ...(entity !== undefined && { entity }) });
  }

  check(proposal: Proposal, inputs: readonly string[]): Decision {
    const proposals = [proposal];
    return this.#decide(proposals, this.#history.currentOf(proposals, inputs), false)[0] as Decision;
  }

  checkAll(proposals: readonly Proposal[], inputs: readonly string[]): Decision[] {
    return this.#decide(proposals, this.#history.currentOf(proposals, inputs), true);
  }

  #decide(proposals: readonly Proposal[], current: readonly Node[], isBatch: boolean): Decision[] {
    const { world } = this.#history;
    const { policy, warn } = this.#evaluation;
    for (const proposal of proposals)
      if (proposal.metadata.length > 0) warnOfUnreadFacts(policy, proposal, warn);
    const request = new CheckRequest(proposals, current, world);
    const decisions = decide(this.#engines.for(world), request, proposals);
    this.#log?.({
      ...checkEvent(proposals, current, decisions, isBatch, policy.hash),
      ...(request.seconds !== undefined && { at: timeText(request.seconds) }),
    });
    return decisions;
  }

  begin(proposal: Proposal, inputs: readonly string[], key: string | undefined): BeginDecision {
    const proposals = [proposal];
    const current = this.#history.currentOf(proposals, inputs);
    const { verdict, reasons, transforms } = this.#decide(proposals, current, false)[0] as Decision;
    if (verdict === "deny") return { verdict, reasons, transforms };

    const { call } = proposal;
    const { questions } = this.#history;
    // An approval is spent even if the policy no longer asks: it was given for one run.
    const approval = questions.approval(call, current, key, reasons);
    if (verdict === "ask" && approval === undefined) {
      const { id } = questions.pending(call, current, key, reasons) ?? this.#ask(call, current, key, reasons);
      return { verdict, reasons, transforms, id };
    }
    const content = { ...blankContent, started: startedBy(call), key };
    const start = this.#recorder.append(content, inputsFrom(undefined, current));
    if (approval !== undefined) questions.spend(approval, start);
    this.#log?.(messageEvent(start, approval?.id));
    return { verdict: "allow", reasons, transforms, id: start.id };
  }

  #ask(call: Call, inputs: readonly Node[], key: string | undefined, reasons: readonly Ground[]): Asked {
    const { questions } = this.#history;
    const id = `${this.#recorder.idPrefix}q${questions.count + 1}`;
    // The caller is handed `reasons` too.
    const asked = { id, call, inputs, key, reasons: reasons.map((reason) => ({ ...reason })) };
    questions.add(asked);
    this.#log?.({ type: "question", ...questionOf(asked), action: actionOf(call, asValue) });
    return asked;
  }

  answer(question: string, answer: Answer): void {
    if (this.#history.questions.settle(question, answer))
      this.#log?.({ type: "answer", question, ...answer });
  }

  has(id: string): boolean {
    return typeof id === "string" && this.#history.graph.find(id) !== undefined;
  }

  message(id: string): RecordedMessage | undefined {
    return this.has(id) ? recordedMessage(this.#history.node(id), asText) : undefined;
  }

  messages(from: number | undefined): RecordedMessage[] {
    return this.#history.graph.nodes.slice(from).map((node) => recordedMessage(node, asText));
  }

  idsOf(key: string): string[] {
    return idsOf(this.#recorder.versions.withKey(key));
  }

  question(id: string): Question | undefined {
    const asked = this.#history.questions.find(id);
    return asked && questionOf(asked);
  }

  openQuestions(): Question[] {
    return this.#history.questions.open().map(questionOf);
  }
}

/** An action that is no tool call starts under the name of its branch of `Action`. */
function startedBy(call: Call): ToolFact {
  if (call.kind === "tool") return { tool: call.tool, args: call.args };
  const action = actionOf(call, asText);
  return "send" in action
    ? { tool: "SendAttempt", args: JSON.stringify(action.send) }
    : { tool: "HTTPRequest", args: JSON.stringify(action) };
}
