import { type CheckContext, Checker } from "../check/checker.ts";
import type { Evaluation } from "../check/evaluation.ts";
import { hasRolesOf, type Roles } from "../check/judge.ts";
import { CheckRequest } from "../check/request.ts";
import type { Sharing } from "../check/sharing.ts";
import type { Decision, Reason } from "../decision.ts";
import type { ToolFact } from "../evaluator/world.ts";
import { blankContent } from "../graph/content.ts";
import { inputsFrom } from "../graph/edges.ts";
import type { Node } from "../graph/node.ts";
import { actionOf, asText, asValue, idsOf, recordedMessage } from "../history/forms.ts";
import type { History } from "../history/history.ts";
import { type Asked, type AskReason, questionOf } from "../history/questions.ts";
import type { ActionText, Proposal } from "../input/action.ts";
import { quote } from "../input/fields.ts";
import type { Draft } from "../input/message.ts";
import type { SessionIdentity } from "../input/options.ts";
import { timeText } from "../input/time.ts";
import type { SessionEvent } from "../log/events.ts";
import { takeExtras } from "../log/extras.ts";
import { checkEvent, messageEvent } from "../log/write.ts";
import type { RecordedMessage } from "../message.ts";
import type { Answer, Question } from "../question.ts";
import { Facts } from "./facts.ts";
import { Recorder } from "./recorder.ts";
import type { BeginDecision } from "./types.ts";

type Log = (event: SessionEvent) => void;

/** What a session does, on input that has been read. A method that throws has recorded nothing. */
export class SessionCore {
  readonly history: History;
  readonly #recorder: Recorder;
  readonly #log: Log | undefined;
  readonly #checker: Checker;
  #facts: Facts | undefined;

  constructor(evaluation: Evaluation, history: History, log: Log | undefined, idPrefix = "") {
    this.history = history;
    this.#recorder = new Recorder(history, idPrefix);
    this.#log = log;
    this.#checker = new Checker(evaluation, history);
  }

  get facts(): Facts {
    this.#facts ??= new Facts(this.history, this.#log);
    return this.#facts;
  }

  record(draft: Draft): string {
    const count = this.history.graph.nodes.length;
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
    const { nodes } = this.history.graph;
    const count = nodes.length;
    const ids = idsOf(record());
    if (this.#log !== undefined) for (const node of nodes.slice(count)) this.#log(messageEvent(node));
    return ids;
  }

  identify({ roles, entity }: Roles): void {
    const { world } = this.history;
    if (hasRolesOf(world, { roles, entity })) return;
    this.history.setRoles(roles, entity);
    this.#log?.({ type: "roles", roles: [...roles], ...(entity !== undefined && { entity }) });
  }

  signIn({ principal, roles, entity, tenant = this.history.world.tenant }: SessionIdentity): void {
    const { world } = this.history;
    if (world.tenant !== undefined && tenant !== world.tenant)
      throw new Error(`signing in cannot move a session to the tenant ${quote(tenant ?? "")}`);
    if (principal === undefined || (principal === world.principal && tenant === world.tenant)) {
      this.identify({ roles, entity });
      return;
    }
    this.history.signIn(principal, tenant);
    this.history.setRoles(roles, entity);
    // The PostgreSQL store finds this line by how it begins.
    this.#log?.({
      type: "roles",
      principal,
      ...(tenant !== undefined && { tenant }),
      roles: [...roles],
      ...(entity !== undefined && { entity }),
    });
  }

  check(context: CheckContext, proposal: Proposal, inputs: readonly string[]): Decision {
    const request = this.#request(context, [proposal], inputs);
    return this.#decide(context, request, this.#checker.sharingFor(context, request), false)[0] as Decision;
  }

  checkAll(context: CheckContext, proposals: readonly Proposal[], inputs: readonly string[]): Decision[] {
    const request = this.#request(context, proposals, inputs);
    return this.#decide(context, request, this.#checker.sharingFor(context, request), true);
  }

  /** One that fails is a check after all, so that nobody need wait for the same failure again to log it. */
  preview(context: CheckContext, proposal: Proposal, inputs: readonly string[]): Decision {
    const request = this.#request(context, [proposal], inputs);
    const sharing = this.#checker.sharingFor(context, request);
    const decision = this.#checker.decide(context, request, sharing, true)[0] as Decision;
    const hasFailed = decision.reasons.some(({ kind }) => kind === "error");
    return hasFailed ? (this.#decide(context, request, sharing, false)[0] as Decision) : decision;
  }

  #request(
    { evaluation }: CheckContext,
    proposals: readonly Proposal[],
    inputs: readonly string[],
  ): CheckRequest {
    const current = this.history.currentOf(proposals, inputs);
    // Another writer may have logged settings of its own since.
    if (evaluation.settings !== undefined) this.facts.settle(evaluation.settings);
    return new CheckRequest(proposals, current, this.history);
  }

  #decide(
    context: CheckContext,
    request: CheckRequest,
    sharing: Sharing | undefined,
    isBatch: boolean,
  ): Decision[] {
    const decisions = this.#checker.decide(context, request, sharing);
    if (this.#log === undefined) return decisions;
    const ext = takeExtras(this.history, context.waits);
    this.#log({
      ...checkEvent(request.proposals, request.current, decisions, isBatch, context.evaluation.policy.hash),
      ...timeOf(request),
      ...(ext && { ext }),
    });
    return decisions;
  }

  begin(
    context: CheckContext,
    proposal: Proposal,
    inputs: readonly string[],
    key: string | undefined,
  ): BeginDecision {
    const { call } = proposal;
    const request = this.#request(context, [proposal], inputs);
    const sharing = this.#checker.sharingFor(context, request);
    sharing?.prepareFor(startedBy(call).tool);
    const decision = this.#decide(context, request, sharing, false)[0] as Decision;
    const { verdict, reasons, transforms, candidate } = decision;
    if (verdict === "deny") return decision as BeginDecision;

    const { current } = request;
    const { questions } = this.history;
    const asked = verdict === "ask" ? this.#asFirstAsked(context, request, call, reasons) : reasons;
    // An approval is spent even if the policy no longer asks: it was given for one run.
    const approval = questions.approval(call, current, key, asked);
    if (verdict === "ask" && approval === undefined) {
      const { id } = questions.pending(call, current, key, asked) ?? this.#ask(call, request, key, reasons);
      return { ...decision, verdict, id };
    }
    const started = startedBy(call);
    const start = this.#recorder.append({ ...blankContent, started, key }, inputsFrom(undefined, current));
    if (approval !== undefined) questions.spend(approval, start);
    sharing?.share(start.id, started.tool, started.args);
    if (request.seconds !== undefined) this.history.starts.setTime(start.id, request.seconds);
    this.#log?.({ ...messageEvent(start, approval?.id), ...timeOf(request) });
    const allowed = { verdict: "allow", reasons, transforms, id: start.id } as const;
    return candidate === undefined ? allowed : { ...allowed, candidate };
  }

  /** The reasons in the words of an earlier question, if only the time has changed them since. */
  #asFirstAsked(
    context: CheckContext,
    request: CheckRequest,
    call: ActionText,
    reasons: readonly Reason[],
  ): readonly Reason[] {
    if (request.seconds === undefined) return reasons;
    for (const asked of this.history.questions.live(call, request.current)) {
      const earlier = this.#checker.reasonsWhenAsked(context, request, reasons, asked);
      if (earlier !== undefined) return earlier;
    }
    return reasons;
  }

  #ask(
    call: ActionText,
    request: CheckRequest,
    key: string | undefined,
    reasons: readonly AskReason[],
  ): Asked {
    const { questions } = this.history;
    const id = `${this.#recorder.idPrefix}q${questions.count + 1}`;
    // The caller is handed `reasons` too.
    const asked = {
      id,
      call,
      inputs: request.current,
      key,
      at: request.seconds,
      reasons: reasons.map((reason) => ({ ...reason })),
    };
    questions.add(asked);
    this.#log?.({
      type: "question",
      ...questionOf(asked),
      action: actionOf(call, asValue),
      ...timeOf(request),
    });
    return asked;
  }

  answer(question: string, answer: Answer): void {
    if (this.history.questions.settle(question, answer)) this.#log?.({ type: "answer", question, ...answer });
  }

  has(id: string): boolean {
    return typeof id === "string" && this.history.graph.find(id) !== undefined;
  }

  message(id: string): RecordedMessage | undefined {
    return this.has(id) ? recordedMessage(this.history.node(id), asText) : undefined;
  }

  messages(from: number | undefined): RecordedMessage[] {
    return this.history.graph.nodes.slice(from).map((node) => recordedMessage(node, asText));
  }

  idsOf(key: string): string[] {
    return idsOf(this.#recorder.versions.withKey(key));
  }

  question(id: string): Question | undefined {
    const asked = this.history.questions.find(id);
    return asked && questionOf(asked);
  }

  openQuestions(): Question[] {
    return this.history.questions.open().map(questionOf);
  }
}

function timeOf({ seconds }: CheckRequest): { at: string } | undefined {
  return seconds === undefined ? undefined : { at: timeText(seconds) };
}

/** An action that is no tool call starts under the name of its branch of `Action`. */
function startedBy(call: ActionText): ToolFact {
  if (call.kind === "tool") return { tool: call.tool, args: call.args };
  const action = actionOf(call, asText);
  return "send" in action
    ? { tool: "SendAttempt", args: JSON.stringify(action.send) }
    : { tool: "HTTPRequest", args: JSON.stringify(action) };
}
