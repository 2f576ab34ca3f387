// From the policy's verdict to what the host is told.
import type { Decision, Reason } from "../../runtime/index.ts";
import type { Approval, ApprovalBook, Matter } from "../approvals/book.ts";
import { describeCall, describeSource } from "../approvals/wording.ts";
import type { Outcome } from "../decisions.ts";
import { digestOf } from "../digest.ts";
import type { Occasion } from "../facts/action.ts";
import type { Call } from "../graph/calls.ts";
import type { Entry, Ledger } from "../graph/ledger.ts";
import type { Reply } from "../protocol.ts";
import { hasNewAnswerer } from "../settings/watch.ts";
import { approvalOffer, decide, fitsQuestion, hostPrompts, listed, pass, releaseOffer } from "./replies.ts";

export interface Delivery {
  readonly outcome: Outcome;
  readonly reply: Reply;
  readonly approvals: readonly Approval[];
}

export interface Case {
  readonly call: Call;
  readonly occasion: Occasion;
  readonly ledger: Ledger;
  readonly book: ApprovalBook;
}

function sourceOf(transform: string, ledger: Ledger): Entry | undefined {
  const id = /^hidden_text:(.*)$/s.exec(transform)?.[1];
  return id === undefined ? undefined : ledger.withId(id);
}

/** A transform that nobody applies would let the call run as the policy did not mean it to. */
export function withoutForeignTransforms(decision: Decision, ledger: Ledger): Decision {
  const foreign = decision.transforms.find((each) => decision.verdict !== "ask" || !sourceOf(each, ledger));
  if (foreign === undefined) return decision;
  const message = `The policy asks for the transform \`${foreign}\`, which the guard cannot apply.`;
  return { verdict: "deny", reasons: [{ kind: "error", message, suggestion: "" }], transforms: [] };
}

/** An approval covers this call, in this place, against these reasons. A new reason needs a new one. */
function matterOf({ verdict, reasons }: Decision, { call, occasion: { event, setting } }: Case): Matter {
  const messages = reasons.map(({ message }) => message);
  const description = describeCall(call, setting.cwd, messages);
  const subject = digestOf([call.tool, call.args, setting.cwd, verdict, messages]);
  const askable = verdict === "ask" && fitsQuestion(description);
  return { session: event.session_id, kind: "call", subject, description, askable };
}

function block(
  reasons: readonly Reason[],
  offer: string,
  approvals: Approval[],
  { occasion }: Case,
): Delivery {
  const text = `sasy-guard blocked this call.\n${listed(reasons)}\n${offer}`;
  return { outcome: "blocked", reply: decide("deny", text, occasion), approvals };
}

function askUser(reasons: readonly Reason[], matters: readonly Matter[], given: Case): Delivery {
  const { event, setting } = given.occasion;
  const approvals = matters.map((matter) => given.book.raise(matter));
  const canAsk =
    !event.agent_id && event.permission_mode !== "dontAsk" && !hasNewAnswerer(given.ledger, setting);
  return block(reasons, approvalOffer(approvals, canAsk), approvals, given);
}

export function deliver(decision: Decision, given: Case): Delivery {
  const { verdict, reasons, transforms } = decision;
  const { occasion, ledger, book } = given;
  if (verdict === "allow") return { outcome: "passed", reply: pass, approvals: [] };
  if (occasion.configuration.observeOnly) return { outcome: "observed", reply: pass, approvals: [] };

  const sources = transforms.flatMap((transform) => sourceOf(transform, ledger) ?? []);
  if (sources.length > 0) {
    const { session_id: session } = occasion.event;
    const matters = sources.map((entry): Matter => {
      return {
        session,
        kind: "source",
        subject: String(entry.id),
        description: describeSource(entry),
        askable: true,
      };
    });
    return askUser(reasons, matters, given);
  }

  const matter = matterOf(decision, given);
  const release = book.spend(matter);
  if (release) return { outcome: "released", reply: pass, approvals: [release] };
  const wasRejected = book.about(matter, "rejected") !== undefined;
  if (verdict === "deny" || wasRejected) {
    // The agent does not get to ask until the user gives in.
    const approval = book.raise({ ...matter, askable: false });
    const offer = `${wasRejected ? "The user has rejected it. " : ""}${releaseOffer(approval)}`;
    return block(reasons, offer, [approval], given);
  }
  if (!hostPrompts(occasion)) return askUser(reasons, [matter], given);
  const reply = decide("ask", `sasy-guard asks about this call.\n${listed(reasons)}`, occasion);
  return { outcome: "prompted", reply, approvals: [] };
}

/** Refuses a forged question. Nothing releases that. */
export function refuseForgery({ reasons }: Decision, given: Case): Delivery {
  return block(reasons, "Repeat the blocked call to get the question again.", [], given);
}
