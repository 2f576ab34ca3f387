// Whole recorded conversations, with recording timed on both sides.
import { souffle } from "../../compiler/souffle/testing/installation.ts";
import { hasConformance } from "../../testing/paths.ts";
import { isolated } from "../measure/isolated.ts";
import { median } from "../measure/statistics.ts";
import { interpret } from "../peers/interpreter.ts";
import { buildPeer } from "../peers/souffle/build.ts";
import { answerOf, drive, withoutSouffle } from "../peers/souffle/drive.ts";
import { programOf } from "../programs.ts";
import { count, duration } from "../report/format.ts";
import { type Finding, type Options, type Outcome, progress } from "../section.ts";
import { decisionsOf, requireSame } from "../verdicts.ts";
import { recordedConversations } from "../workloads/conversations.ts";

/** Compiled code needs no warm-up. */
const soufflePasses = 31;
/** A side's passes take a few seconds, for which a shared machine can be half as slow again. */
const rounds = 7;

const finding: Finding = {
  measure: "Soufflé's time for the recorded conversations against ours",
  unit: "×",
  bound: { atLeast: 4 },
};

export async function conversations(options: Options): Promise<Outcome> {
  if (!hasConformance) {
    const where = "needs the conversations in `../shared/conformance`";
    progress(`skipped: ${where}`);
    return { table: [], findings: [{ ...finding, where }] };
  }
  const program = programOf("airline");
  const sessions = recordedConversations(0);
  const decided = await Promise.all(sessions.map((events) => decisionsOf("sasy", "airline", events)));
  const ours = decided.flat();
  const interpreted = Array.from(interpret(program, sessions.flat()), ({ decision }) => decision);
  requireSame("the interpreter (airline)", ours, interpreted);

  const messages = sessions.flat().filter(({ type }) => type === "message").length;
  const all = `${sessions.length} conversations: ${count(messages)} messages, ${count(ours.length)} checks`;
  const row = (name: string, time: number): string[] => [name, duration(time), duration(time / ours.length)];
  const passes = Math.ceil(options.checks / 40);
  const peer = souffle && buildPeer(souffle, program);
  const timeOurs = (): number => isolated(options, "timeConversations", passes);
  const heading = ["Evaluator", all, "Divided by the checks"];
  if (!peer) {
    return { table: [heading, row("sasy", timeOurs())], findings: [{ ...finding, where: withoutSouffle }] };
  }

  const workload = Array.from({ length: soufflePasses }, (_, pass) => recordedConversations(pass));
  const timeTheirs = (): number => {
    const run = drive(peer, workload);
    requireSame(
      "Soufflé (airline)",
      ours.map(answerOf),
      (run[0]?.checks ?? []).map(({ answer }) => answer),
    );
    return median(run.map(({ microseconds }) => microseconds));
  };
  const pairs = Array.from({ length: rounds }, () => ({ time: timeOurs(), theirs: timeTheirs() }));
  const time = median(pairs.map((pair) => pair.time));
  const theirs = median(pairs.map((pair) => pair.theirs));
  return {
    table: [heading, row("sasy", time), row("Soufflé", theirs)],
    findings: [{ ...finding, value: theirs / time }],
  };
}
