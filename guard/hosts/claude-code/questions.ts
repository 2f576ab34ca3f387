// The agent carries the guard's question to the user, so every step of the way is checked for forgery.
import { isDeepStrictEqual } from "node:util";
import type { Approval, ApprovalBook } from "../../core/approvals/book.ts";
import { choicesOf } from "../../core/approvals/wording.ts";
import type { HostCall } from "../../core/graph/calls.ts";
import { type JsonObject, listOf, objectOf } from "../../core/json.ts";
import { terminalAnswer } from "../../core/judge/replies.ts";

export const questionTool = "AskUserQuestion";

const labels = { approve: "Approve", reject: "Reject" } as const;
/** Finds the IDs that a question claims to settle. */
const idPattern = /sasy-guard ([0-9a-f]{8})\b/;
/** The host cuts a hook's text at 10,000 characters. */
const roomForQuestions = 6_000;

/** The one question for `AskUserQuestion` that can settle an approval. */
function questionOf(approval: Approval): JsonObject & { readonly question: string } {
  const { question, reject, approve } = choicesOf(approval);
  return {
    question,
    header: "sasy-guard",
    // The first option is the one that a stray Enter picks.
    options: [
      { label: labels.reject, description: reject },
      { label: labels.approve, description: approve },
    ],
    multiSelect: false,
  };
}

/** Hands the agent the questions. Any that do not fit are raised by the next call. */
export function questionOffer(approvals: readonly Approval[]): string {
  let room = roomForQuestions;
  const offered = approvals.filter((approval, place) => {
    room -= JSON.stringify(questionOf(approval)).length;
    return place === 0 || room > 0;
  });
  return [
    `Call AskUserQuestion with exactly the input below, changing and adding nothing. After an approval, repeat the call unchanged. If you cannot use that tool, ${terminalAnswer(offered)}`,
    JSON.stringify({ questions: offered.map(questionOf) }),
  ].join("\n");
}

function isQuestionOf(approval: Approval, question: unknown): boolean {
  return isDeepStrictEqual({ multiSelect: false, ...objectOf(question) }, questionOf(approval));
}

/** Notes which approvals a question puts to the user. Returns why it must not be put, if it is a forgery. */
export function pose({ id, args }: HostCall, session: string, book: ApprovalBook): string | undefined {
  const pending = book.all(session).filter(({ state, askable }) => state === "pending" && askable);
  for (const earlier of pending.filter(({ posedAs }) => posedAs === id))
    book.change(earlier, { posedAs: undefined });
  if (!idPattern.test(JSON.stringify(args))) return undefined;

  const { questions, answers, annotations } = args;
  if ([answers, annotations].some((field) => Object.keys(field ?? {}).length > 0)) {
    return "A question of the guard's came with its answer filled in. Only the user answers.";
  }
  const posed = listOf(questions).flatMap((question) =>
    pending.filter((each) => isQuestionOf(each, question)),
  );
  if (posed.length === 0 || posed.length !== listOf(questions).length) {
    return "This is not a pending question of the guard's, word for word and with no other question beside it.";
  }
  for (const approval of posed) book.change(approval, { posedAs: id });
  return undefined;
}

/** Settles the approvals that were posed under this tool-use ID, where the user picked one of the options. */
export function takeAnswers(callId: string, response: JsonObject, session: string, book: ApprovalBook): void {
  for (const approval of book.all(session).filter(({ posedAs }) => posedAs === callId)) {
    const answer = objectOf(response.answers)[questionOf(approval).question];
    // Another hook can rewrite the options after the check. The response holds what was shown.
    const wasShown = listOf(response.questions).some((question) => isQuestionOf(approval, question));
    const isChoice = answer === labels.approve || answer === labels.reject;
    if (wasShown && isChoice && response.afkTimeoutMs == null)
      book.settle(approval.id, answer === labels.approve);
    else book.change(approval, { posedAs: undefined });
  }
}
