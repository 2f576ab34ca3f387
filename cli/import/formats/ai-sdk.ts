// The AI SDK's model messages and UI messages, in versions 4 to 6.
import { type Fields, objectOf } from "../../../runtime/input/fields.ts";
import type { LoggedCall, LoggedResult, Skip } from "../turn.ts";
import {
  callOf,
  type Format,
  fieldsIn,
  hasPart,
  listIn,
  nameIn,
  type PartReader,
  type Piece,
  piecesOf,
  roleOf,
  turnsOf,
} from "./parts.ts";
import { resultOf } from "./result.ts";

function callIn(part: Fields, tool: unknown = part.toolName): LoggedCall {
  const call = callOf(part.toolCallId, tool, part.input ?? part.args ?? part.rawInput);
  return { ...call, byProvider: part.providerExecuted === true };
}

function refusal(callId: unknown, reason: unknown): LoggedResult {
  return { kind: "result", callId: nameIn(callId), text: nameIn(reason) ?? "", outcome: "refused" };
}

const outputTypes = new Set<unknown>(["text", "json", "error-text", "error-json", "content"]);

function resultIn(
  { toolCallId: callId, toolName: tool, output, result, isError }: Fields,
  skip: Skip,
): LoggedResult {
  const { type, value, reason } = fieldsIn(output);
  if (type === "execution-denied") return refusal(callId, reason);
  if (!outputTypes.has(type))
    return resultOf({ callId, tool, value: output ?? result, failed: isError === true }, skip);
  return resultOf({ callId, tool, value, failed: String(type).startsWith("error") }, skip);
}

function modelPieces(content: unknown, skip: Skip): Piece[] {
  const parts = Array.isArray(content) ? content.map(fieldsIn) : [];
  const requests = parts.filter(({ type }) => type === "tool-approval-request");
  const refusals = parts.filter(({ approved }) => approved === false).map(({ approvalId }) => approvalId);
  return piecesOf(content, skip, (part, type) => {
    const approval = nameIn(requests.find(({ toolCallId }) => toolCallId === part.toolCallId)?.approvalId);
    if (type === "tool-call") return [{ ...callIn(part), approval }];
    if (type === "tool-result") return [{ ...resultIn(part, skip), refusals }];
    return type.startsWith("tool-approval-") ? [] : undefined;
  });
}

/** A UI part holds a call and whatever has come of it. */
function invocation(part: Fields, tool: unknown, skip: Skip): Piece[] {
  const { state, toolCallId: callId } = part;
  const call = callIn(part, tool);
  switch (state) {
    case "output-available":
    case "result":
      return [call, resultOf({ callId, value: part.output ?? part.result }, skip)];
    case "output-error":
      return [call, resultOf({ callId, value: part.errorText, failed: true }, skip)];
    case "output-denied":
      return [call, refusal(callId, fieldsIn(part.approval).reason)];
    case "input-streaming":
    case "partial-call":
      skip("calls that the model had not finished writing");
      return [];
    default:
      return [{ ...call, approval: nameIn(fieldsIn(part.approval).id) }];
  }
}

const uiPart: PartReader = (part, type, skip) => {
  if (type === "step-start") return [{ kind: "step" }];
  if (type === "dynamic-tool") return invocation(part, part.toolName, skip);
  if (type === "tool-invocation" && part.toolInvocation !== undefined) {
    const inner = objectOf(part.toolInvocation, "`toolInvocation`");
    return invocation(inner, inner.toolName, skip);
  }
  return type.startsWith("tool-") ? invocation(part, type.slice("tool-".length), skip) : undefined;
};

/**
 * The calls between two `step-start` parts came in one reply, which had read none of their results.
 * Where no steps are marked, each result is taken as read by all that follows it.
 */
function inStepOrder(pieces: readonly Piece[]): readonly Piece[] {
  const is = (piece: Piece, kind: string): boolean => typeof piece !== "string" && piece.kind === kind;
  if (!pieces.some((piece) => is(piece, "step"))) return pieces;
  const ordered: Piece[] = [];
  const results: Piece[] = [];
  let isProviders = false;
  for (const piece of pieces) {
    if (is(piece, "step") || typeof piece === "string") ordered.push(...results.splice(0));
    // A provider runs its tool in the middle of the reply.
    (is(piece, "result") && !isProviders ? results : ordered).push(piece);
    isProviders = typeof piece !== "string" && piece.kind === "call" && piece.byProvider === true;
  }
  return [...ordered, ...results];
}

function uiPieces({ parts, toolInvocations, content }: Fields, skip: Skip): readonly Piece[] {
  if (parts !== undefined) return inStepOrder(piecesOf(parts, skip, uiPart));
  const older = listIn(toolInvocations, "`toolInvocations`").map((toolInvocation) => ({
    type: "tool-invocation",
    toolInvocation,
  }));
  return [...piecesOf(older, skip, uiPart), ...piecesOf(content, skip)];
}

const isUi = ({ parts, toolInvocations }: Fields): boolean => (parts ?? toolInvocations) !== undefined;

export const aiSdk: Format = {
  name: "ai-sdk",
  marks: ({ content, parts, toolInvocations }) =>
    toolInvocations !== undefined ||
    hasPart(content, (type) => type.startsWith("tool-")) ||
    hasPart(
      parts,
      (type, part) => "text" in part || /^(tool-|dynamic-tool|step-start|data-|source)/.test(type),
    ),
  read: (message, skip) =>
    turnsOf(
      roleOf(message.role),
      isUi(message) ? uiPieces(message, skip) : modelPieces(message.content, skip),
    ),
};
