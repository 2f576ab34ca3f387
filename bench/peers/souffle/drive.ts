// Plays sessions against compiled Soufflé. The driver keeps the time, so no process or pipe is in it.
import { execFileSync } from "node:child_process";
import { messageRecord, toolArgs } from "../../../compiler/interpreter/check-facts.ts";
import type { Decision, SessionEvent, ToolCall } from "../../../runtime/index.ts";
import { type Step, stepsOf } from "../../measure/subject.ts";

export const withoutSouffle = "needs `souffle` and `g++` on PATH";

/** The verdict, and then the messages of the reasons that rules gave, sorted. */
export type Answer = readonly string[];

export interface Pass {
  readonly microseconds: number;
  readonly checks: readonly { readonly answer: Answer; readonly microseconds: number }[];
}

export function answerOf({ verdict, reasons }: Decision): Answer {
  const given = reasons.filter(({ kind }) => kind !== "unlisted");
  return [verdict, ...given.map(({ message }) => message).sort()];
}

/** Soufflé numbers a type's branches in the order of their names. */
const roles = ["AgentType", "Assistant", "SystemRole", "UserRole"];

function fieldsOf(step: Step, place: number): unknown[] {
  const call = (made: ToolCall | undefined): string[] => (made ? [made.tool, toolArgs(made.args)] : ["", ""]);
  const inputs = [step.inputs.length, ...step.inputs];
  if ("action" in step) return ["check", "", "", "", "", ...call(step.action as ToolCall), 0, -1, ...inputs];
  const [text, toolsJson, agent, [role]] = messageRecord(step.message);
  const content = [text, toolsJson, agent, ...call(step.message.resultOf), roles.indexOf(role)];
  return ["message", `m${place}`, ...content, step.inherit ?? -1, ...inputs];
}

/** Each pass is a list of sessions, each as its lines. */
export function drive(peer: string, passes: readonly (readonly SessionEvent[][])[]): Pass[] {
  const bare = (kind: string): unknown[] => [kind, "", "", "", "", "", "", 0, -1, 0];
  const fields = passes.flatMap((sessions) => [
    ...sessions.flatMap((events) => [...bare("session"), ...stepsOf(events).flatMap(fieldsOf)]),
    ...bare("end"),
  ]);
  const output = execFileSync(peer, {
    input: `${fields.join("\0")}\0`,
    encoding: "utf8",
    maxBuffer: 2 ** 28,
  });
  return output
    .trimEnd()
    .split("\n\n")
    .map((pass) => {
      const [time, ...lines] = pass.split("\n");
      const checks = lines.map((line) => {
        const [microseconds, verdict = "", ...reasons] = line.split("\t");
        return { answer: [verdict, ...reasons.sort()], microseconds: Number(microseconds) };
      });
      return { microseconds: Number(time), checks };
    });
}
