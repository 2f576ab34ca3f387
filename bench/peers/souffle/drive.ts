// Plays sessions against compiled Soufflé. The driver keeps the time, so no process or pipe is in it.
import { execFileSync } from "node:child_process";
import { messageRecord, toolArgs } from "../../../compiler/interpreter/situation.ts";
import type { Decision, SessionEvent, ToolCall } from "../../../runtime/index.ts";
import { type Step, stepsOf } from "../../measure/subject.ts";

export const withoutSouffle = "needs `souffle` and `g++` on PATH";

/** The verdict, and then the messages of the reasons that rules gave, sorted. */
export type Answer = readonly string[];

export interface Run {
  /** The microseconds of each pass over all the sessions. */
  readonly passes: readonly number[];
  /** Of the last pass. */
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

export function drive(peer: string, sessions: readonly (readonly SessionEvent[])[], passes: number): Run {
  const opening = ["session", "", "", "", "", "", "", 0, -1, 0];
  const fields = sessions.flatMap((events) => [...opening, ...stepsOf(events).flatMap(fieldsOf)]);
  const output = execFileSync(peer, [`${passes}`], { input: `${fields.join("\0")}\0`, encoding: "utf8" });
  const lines = output.split("\n").map((line) => line.split("\t"));
  return {
    passes: lines.filter(([kind]) => kind === "pass").map(([, microseconds]) => Number(microseconds)),
    checks: lines
      .filter(([kind]) => kind === "check")
      .map(([, microseconds, verdict = "", ...reasons]) => {
        return { answer: [verdict, ...reasons.sort()], microseconds: Number(microseconds) };
      }),
  };
}
