import type { Decision, StoredSession, ToolAction } from "../../runtime/index.ts";
import type { Caller } from "../access/keys.ts";
import { idsNamed } from "../graph/named-events.ts";
import { type Check, triplesOf, type Verdict } from "../protocol/messages.ts";
import { quote, Refusal, reportFailure } from "../refusal.ts";
import type { Conversation } from "../sessions/conversation.ts";
import type { Conversations } from "../sessions/conversations.ts";
import { versionPrefix } from "../sessions/names.ts";
import { OutOfTime } from "../time-limit.ts";
import type { DecisionLog } from "./decision-log.ts";
import type { Pacer } from "./pacer.ts";
import type { Questions } from "./questions.ts";
import { verdictOf } from "./verdict.ts";

export interface CheckServices {
  readonly conversations: Conversations;
  readonly pacer: Pacer;
  readonly questions: Questions;
  readonly decisionLog: DecisionLog;
}

interface Outcome {
  readonly decision: Decision;
  readonly policy?: string;
  readonly question?: string;
  readonly approvedBy?: string | undefined;
}

export async function checkToolCall(
  services: CheckServices,
  caller: Caller,
  request: Check,
): Promise<Verdict> {
  const start = performance.now();
  const { sessionId, fnName, entity } = request;
  const { decision, ...notes } = await services.conversations
    .run(caller, sessionId, async (conversation) => {
      const outcome = await decide(services, conversation, caller, request);
      conversation.checked.note(fnName, request.inputNodeIds, outcome.decision.verdict !== "allow");
      return outcome;
    })
    .catch((error: unknown): Outcome => {
      if (error instanceof Refusal) throw error;
      // A program may be set to carry on after an error, and never after a denial.
      const cause = error instanceof OutOfTime ? error.message : reportFailure(error);
      return { decision: errorDenial(`The check could not finish: ${cause}`) };
    });
  services.decisionLog.add({
    at: new Date(),
    tenant: caller.tenant,
    principal: caller.principal,
    entity: entity || undefined,
    session: sessionId,
    tool: fnName,
    verdict: decision.verdict,
    reasons: decision.reasons,
    ...notes,
    microseconds: Math.round(1000 * (performance.now() - start)),
  });
  return verdictOf(decision, fnName, notes.question);
}

function errorDenial(message: string): Decision {
  return { verdict: "deny", reasons: [{ kind: "error", message, suggestion: "" }], transforms: [] };
}

async function decide(
  { pacer, questions }: CheckServices,
  conversation: Conversation,
  caller: Caller,
  { fnName: tool, args, inputNodeIds, entity, metadata }: Check,
): Promise<Outcome> {
  const { principal, tenant, roles } = caller;
  const hosted = await conversation.prepareCheck(caller);
  const policy = hosted.policy.hash;
  const action = { tool, args, metadata: triplesOf(metadata) };
  const identity = { roles, entity: entity || undefined };
  const inputs = inputNodeIds.every((id) => id.startsWith(versionPrefix))
    ? inputNodeIds
    : await conversation.withMessages(caller, (session) => idsOf(session, inputNodeIds));

  const turn = {
    account: JSON.stringify([tenant, principal, hosted.id]),
    callsFunctors: hosted.policy.functors.length > 0,
    argsLength: args.length,
  };
  const decision = await pacer.run(turn, async (supervise) => {
    if (!conversation.isOpen) await conversation.prepareCheck(caller);
    // `begin` would count the SDK's retries, and Langroid's second check of one call, as further runs.
    return conversation.decide(identity, (session) => check(session, action, inputs), supervise);
  });
  if (decision.verdict !== "ask") return { decision, policy };

  const call = { session: conversation.name, principal, entity, tool, args };
  const reasons = decision.reasons.map(({ message }) => message);
  const { id: question, approvedBy } = await questions.ask(conversation.tag, call, reasons);
  if (approvedBy === undefined) return { decision, policy, question };
  await conversation.note([
    { type: "question", id: question, action: { tool, args }, inputs, reasons },
    { type: "answer", question, approved: true, by: approvedBy },
  ]);
  return { decision: { ...decision, verdict: "allow" }, policy, question, approvedBy };
}

/** An unknown name stays, so that the check fails on it. */
async function idsOf(session: StoredSession, names: readonly string[]): Promise<string[]> {
  const found = await Promise.all(names.map((name) => idsNamed(session, name)));
  return found.flatMap((ids, index) => (ids.length > 0 ? ids : (names[index] as string)));
}

async function check(
  session: StoredSession,
  action: ToolAction,
  inputs: readonly string[],
): Promise<Decision> {
  try {
    return await session.check(action, inputs);
  } catch (error) {
    const known = await Promise.all(inputs.map((id) => session.has(id)));
    const unknown = inputs[known.indexOf(false)];
    if (unknown === undefined) throw error;
    return errorDenial(`The call's input ${quote(unknown)} is not a message of this session`);
  }
}
