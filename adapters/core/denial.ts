// What the model is told of a denial. An error's own message may hold a password, so it stays with the application.
import type { Decision, Reason } from "../../runtime/index.ts";

/** Errors are worded "What failed: the cause", and a functor's "@name threw: the cause". */
function withoutCause(reason: Reason): Reason {
  if (reason.kind !== "error") return reason;
  const cause = reason.rule === undefined ? /: .*/s : /(?<=@\w+ threw): .*/s;
  return { ...reason, message: reason.message.replace(cause, "") };
}

/** The decision with no causes, and the messages that had one. */
export function plainDenial(decision: Decision): { plain: Decision; withheld: string[] } {
  const reasons = decision.reasons.map(withoutCause);
  const withheld = decision.reasons
    .map(({ message }) => message)
    .filter((message, place) => message !== reasons[place]?.message);
  return { plain: { ...decision, reasons }, withheld };
}

/** What the model reads in place of a result. */
export function denialText(tool: string, decision: Decision): string {
  // Beside a reason that no approval can lift, a reason to ask would only invite another try.
  const blocking = decision.reasons.filter(({ kind }) => kind !== "ask");
  const reasons = (blocking.length > 0 ? blocking : decision.reasons).map(({ message, suggestion }) =>
    suggestion === "" ? `- ${message}` : `- ${message} (Suggestion: ${suggestion})`,
  );
  return [`The call to ${tool} was denied and did not run.`, ...reasons].join("\n");
}
