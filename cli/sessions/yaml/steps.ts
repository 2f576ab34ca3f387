// The steps that record messages.
import type { Action, Message, MessageContent, ToolCall } from "../../../runtime/index.ts";
import type { History } from "../history.ts";
import { Fault, type Path } from "./fault.ts";
import type { Recorder } from "./recorder.ts";
import type { StepOf, WrittenCall } from "./schema.ts";

type Author = Pick<MessageContent, "agent" | "entity">;
type Turn = Omit<StepOf<"user">, "user">;
type Judged = Pick<WrittenCall, "expect" | "reasons" | "transforms" | "approved" | "actionMetadata" | "at">;

export interface Branch {
  readonly recorder: Recorder;
  readonly history: History;
  readonly author: Author;
}

function authorOf(step: Author, { author }: Branch): Author {
  return { agent: step.agent ?? author.agent, entity: step.entity ?? author.entity };
}

/** Records a message in the branch's history. A model's reply reads that history; other turns read nothing. */
function say(content: MessageContent, turn: Turn, path: Path, branch: Branch): string {
  const { recorder, history } = branch;
  recorder.requireNames(turn.reads ?? [], [...path, "reads"]);
  const readsAll = content.role === "assistant" && turn.reads === undefined;
  const inputs = readsAll ? history.asInputs() : { inputs: turn.reads };
  const message = { ...content, ...authorOf(turn, branch), metadata: turn.metadata, ...inputs };
  const id = recorder.message(message, path, turn.id);
  if (readsAll) history.addReader(id);
  else history.add(id);
  return id;
}

/** What the author expects settles whether the action runs, so a session is the same under any policy. */
function runs({ expect, approved }: Judged, path: Path): boolean {
  if (approved !== undefined && expect !== "ask") {
    throw new Fault("`approved` answers a question, so it needs `expect: ask`", [...path, "approved"]);
  }
  return expect === "allow" || approved === true;
}

function check(action: Action, inputs: readonly string[], step: Judged, path: Path, branch: Branch): void {
  const { expect: verdict, reasons, transforms, actionMetadata: metadata, at = branch.recorder.time } = step;
  const expect = reasons || transforms ? { verdict, reasons, transforms } : verdict;
  branch.recorder.add({ type: "check", action: { ...action, metadata }, inputs, expect, at }, path);
}

function textOf(value: unknown): string | undefined {
  return typeof value === "string" ? value : JSON.stringify(value);
}

export function expandTurn(
  role: Message["role"],
  text: string,
  turn: Turn,
  path: Path,
  branch: Branch,
): void {
  say({ role, text }, turn, path, branch);
}

export function expandSend(step: StepOf<"send">, path: Path, branch: Branch): void {
  const content = { role: "assistant", text: step.send, ...authorOf(step, branch) } as const;
  branch.recorder.requireNames(step.reads ?? [], [...path, "reads"]);
  check({ send: content }, step.reads ?? [...branch.history.ids], step, path, branch);
  if (runs(step, path)) say(content, step, path, branch);
}

export function expandRequest(step: StepOf<"request">, path: Path, branch: Branch): void {
  const { request: url, body, headers, id, metadata, ...rest } = step;
  const made = runs(step, path);
  const reply = say({ role: "assistant" }, made ? rest : step, path, branch);
  check({ url, body, headers }, [reply], step, path, branch);
  if (!made) return;
  const response = { text: textOf(step.result), ...authorOf(step, branch), metadata, inputs: [reply] };
  branch.history.add(branch.recorder.message({ role: "tool", ...response }, path, id));
}

interface PlacedCall {
  readonly call: WrittenCall;
  readonly path: Path;
}

function toolCallOf({ call: tool, args }: WrittenCall): ToolCall {
  return { tool, args: args ?? {} };
}

function requireConsistent({ call, path }: PlacedCall): void {
  if (call.result !== undefined && call.failure !== undefined) {
    throw new Fault("a call has a `result` or a `failure`, and not both", [...path, "failure"]);
  }
  if (call.unchecked && (call.expect !== "allow" || call.reasons || call.transforms || call.actionMetadata)) {
    throw new Fault("an `unchecked` call has no decision to expect", [...path, "unchecked"]);
  }
}

/** One reply makes the calls. All that run have started before the first one ends. */
export function expandCalls(calls: readonly PlacedCall[], turn: Turn, path: Path, branch: Branch): void {
  const { recorder, history } = branch;
  const author = authorOf(turn, branch);
  calls.forEach(requireConsistent);
  const running = new Set(calls.filter((placed) => runs(placed.call, placed.path)));
  const toolCalls = calls.map(({ call }) => toolCallOf(call));
  const reply = say(
    { role: "assistant", toolCalls },
    running.size === 0 ? turn : { ...author, reads: turn.reads },
    path,
    branch,
  );

  const started = calls.flatMap((placed) => {
    const toolCall = toolCallOf(placed.call);
    const at = placed.call.at ?? turn.at ?? recorder.time;
    if (!placed.call.unchecked) check(toolCall, [reply], { ...placed.call, at }, placed.path, branch);
    if (!running.has(placed)) return [];
    const start = recorder.message({ role: "tool", startOf: toolCall, inputs: [reply], at }, placed.path);
    return [{ ...placed, toolCall, start }];
  });

  for (const { call, path, toolCall, start } of started) {
    const outcome =
      call.failure === undefined
        ? { text: textOf(call.result), resultOf: toolCall }
        : { text: textOf(call.failure), failureOf: toolCall };
    const message = { ...outcome, ...author, metadata: call.metadata, inputs: [reply, start] };
    history.add(recorder.message({ role: "tool", ...message }, path, call.id));
  }
}
