import { defineCommand, exitStatus } from "../../frame/command.ts";
import { InputError } from "../../frame/errors.ts";
import { print, printJson } from "../../frame/output.ts";
import { type LoggedDecision, type Outcome, readDecisions } from "../core/decisions.ts";
import { describeError } from "../core/problems.ts";
import { guardHome } from "../core/protocol.ts";
import { requireKnownFormat } from "../core/state.ts";
import { type ExplainedReason, reasonLines } from "./report.ts";

interface ExplainedDecision extends LoggedDecision {
  readonly reasons: readonly ExplainedReason[];
  /** Why the messages behind it cannot be shown. */
  readonly unexplained?: string;
}

const outcomes: Readonly<Record<Outcome, string>> = {
  passed: "passed",
  prompted: "put to the user by the host's own prompt",
  blocked: "blocked",
  released: "released by the user",
  observed: "let through, since observeOnly was set",
};

function format({ at, verdict, call, reasons, unexplained, ...rest }: ExplainedDecision): string {
  const { outcome, approvals, host, session, agent } = rest;
  const details = [
    outcomes[outcome],
    ...approvals.map((id) => `ID ${id}`),
    `conversation ${session}`,
    ...(host ? [`in ${host}`] : []),
    ...(agent ? [`sub-agent ${agent}`] : []),
  ];
  return [
    `${at}  ${verdict.padEnd(5)}  ${call}`,
    ...reasonLines(reasons),
    ...(unexplained ? [`  its messages cannot be shown: ${unexplained}`] : []),
    ...(verdict === "allow" ? [] : [`  ${details.join("; ")}`]),
  ].join("\n");
}

export const logCommand = defineCommand({
  usage: "log",
  summary: "Show past decisions, each with its rule and the messages that caused it",
  options: (parser) =>
    parser
      .option("all", { type: "boolean", default: false, describe: "Show allowed calls too" })
      .option("session", {
        type: "string",
        requiresArg: true,
        describe: "Only the conversation whose ID starts so",
      })
      .option("last", {
        type: "number",
        default: 20,
        requiresArg: true,
        describe: "How many decisions to show",
      }),
  async run({ all, session = "", last, json }) {
    if (!Number.isInteger(last) || last < 1) throw new InputError("--last takes a whole number above 0");
    const home = guardHome(process.env);
    requireKnownFormat(home);
    const chosen = readDecisions(home)
      .filter((decision) => (all || decision.verdict !== "allow") && decision.session.startsWith(session))
      .slice(-last);
    const causes = new (await import("./causes.ts")).Causes(home);
    const decisions: ExplainedDecision[] = [];
    for (const decision of chosen) {
      const explained = await causes.of(decision).then(
        (reasons) => ({ ...decision, reasons }),
        (error: unknown) => ({ ...decision, unexplained: describeError(error) }),
      );
      decisions.push(explained);
      if (!json) print(format(explained));
    }
    if (json) printJson({ decisions });
    else if (decisions.length === 0) print(all ? "No call has been judged." : "No call has been stopped.");
    return exitStatus.fine;
  },
});
