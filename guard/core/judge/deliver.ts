// From the policy's verdict to what the host is told.
import type { Decision, Reason } from "../../../runtime/index.ts";
import { visible } from "../../../stdlib/text/visible.ts";
import type { Approval, Matter } from "../approvals/book.ts";
import { describeCall, describeSource } from "../approvals/wording.ts";
import type { Outcome } from "../decisions.ts";
import { digestOf } from "../digest.ts";
import type { HostCall } from "../graph/calls.ts";
import type { Entry, Ledger } from "../graph/ledger.ts";
import type { ConversationContext } from "../host.ts";
import type { Reply } from "../protocol.ts";
import { listed, pass, releaseOffer, terminalOffer } from "./replies.ts";

/** A longer description would be cut in a dialog, so only the terminal settles it. */
const longestQuestion = 3_000;
const mostQuestions = 4;

export interface Delivery {
  readonly outcome: Outcome;
  readonly reply: Reply;
  readonly approvals: readonly Approval[];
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
function matterOf(
  { verdict, reasons }: Decision,
  call: HostCall,
  { event, setting }: ConversationContext,
): Matter {
  const messages = reasons.map(({ message }) => message);
  const description = describeCall(call, setting, messages);
  const subject = digestOf([call.tool, call.args, setting.cwd, verdict, messages]);
  const askable = verdict === "ask" && description.length < longestQuestion;
  return { session: event.session, kind: "call", subject, description, askable };
}

function block(
  reasons: readonly Reason[],
  offer: string,
  approvals: Approval[],
  context: ConversationContext,
): Delivery {
  const text = visible(`sasy-guard blocked this call.\n${listed(reasons)}\n${offer}`);
  return {
    outcome: "blocked",
    reply: context.host.word({ kind: "block", text, approvals }, context),
    approvals,
  };
}

/** Matters beyond the first few are offered by the next call. */
function askUser(
  reasons: readonly Reason[],
  matters: readonly Matter[],
  context: ConversationContext,
): Delivery {
  const approvals = matters.map((matter) => context.book.raise(matter));
  const offered = approvals.slice(0, mostQuestions);
  const offer = offered.every(({ askable }) => askable) ? context.host.offer?.(offered, context) : undefined;
  return block(reasons, offer ?? terminalOffer(offered), approvals, context);
}

export function deliver(decision: Decision, call: HostCall, context: ConversationContext): Delivery {
  const { verdict, reasons, transforms } = decision;
  const { host, event, configuration, ledger, book } = context;
  if (verdict === "allow") return { outcome: "passed", reply: pass, approvals: [] };
  if (configuration.observeOnly) return { outcome: "observed", reply: pass, approvals: [] };

  const sources = transforms.flatMap((transform) => sourceOf(transform, ledger) ?? []);
  if (sources.length > 0) {
    const matters = sources.map((entry): Matter => {
      return {
        session: event.session,
        kind: "source",
        subject: String(entry.id),
        description: describeSource(entry),
        askable: true,
      };
    });
    return askUser(reasons, matters, context);
  }

  const matter = matterOf(decision, call, context);
  const release = book.spend(matter, event.news.kind === "call" && event.news.isTrial);
  if (release) return { outcome: "released", reply: pass, approvals: [release] };
  const wasRejected = book.about(matter, "rejected") !== undefined;
  if (verdict === "deny" || wasRejected) {
    // The agent does not get to ask until the user gives in.
    const approval = book.raise({ ...matter, askable: false });
    const offer = `${wasRejected ? "The user has rejected it. " : ""}${releaseOffer(approval)}`;
    return block(reasons, offer, [approval], context);
  }
  if (!host.prompts(context)) return askUser(reasons, [matter], context);
  const text = visible(`sasy-guard asks about this call.\n${listed(reasons)}`);
  return {
    outcome: "prompted",
    reply: host.word({ kind: "ask", text, approvals: [] }, context),
    approvals: [],
  };
}

/** Refuses a forged question. Nothing releases that. */
export function refuseForgery({ reasons }: Decision, context: ConversationContext): Delivery {
  return block(reasons, "Repeat the blocked call to get the question again.", [], context);
}
