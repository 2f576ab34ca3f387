// Checks each line of a session file and applies it to a history.
import type { Node } from "../graph/node.ts";
import { History } from "../history/history.ts";
import { isUnspent } from "../history/questions.ts";
import { atOneTime, type Proposal, proposalOf } from "../input/action.ts";
import {
  type Fields,
  fieldsOf,
  listOf,
  objectOf,
  optionalString,
  quote,
  stringOf,
  stringsOf,
  triplesOf,
  wrongType,
} from "../input/fields.ts";
import { draftOf, messageFields } from "../input/message.ts";
import { answerOf, identityFields, identityOf, metadataOf } from "../input/options.ts";
import type { SessionEvent } from "./events.ts";
import { applyExtras } from "./extras.ts";

const lineFields: Readonly<Record<SessionEvent["type"], readonly string[]>> = {
  session: ["type", "version", "name", ...identityFields, "at", "ext"],
  message: ["type", "id", ...messageFields, "approval", "at", "ext"],
  metadata: ["type", "facts", "at", "ext"],
  check: ["type", "action", "actions", "inputs", "expect", "policy", "at", "ext"],
  question: ["type", "id", "action", "inputs", "key", "reasons", "suggestions", "at", "ext"],
  answer: ["type", "question", "approved", "by", "at", "ext"],
  roles: ["type", "roles", "entity", "principal", "tenant", "at", "ext"],
};

export type Line = Fields & Pick<SessionEvent, "type" | "at" | "ext">;

export interface Check {
  readonly proposals: readonly Proposal[];
  readonly current: readonly Node[];
}

/** Checks what all lines have in common. */
export function lineOf(event: unknown): Line {
  const { type, version = 1, at, ext } = objectOf(event, "a line");
  if (typeof type !== "string" || !Object.hasOwn(lineFields, type)) {
    throw wrongType("`type`", `one of ${Object.keys(lineFields).join(", ")}`, type);
  }
  // Before the fields, since a later version may have others.
  if (type === "session" && version !== 1) {
    if (typeof version !== "number") throw wrongType("`version`", "the number 1", version);
    throw new Error(`unknown version ${version}: this release of sasy reads version 1`);
  }
  if (at !== undefined && typeof at !== "string" && typeof at !== "number")
    throw wrongType("`at`", "a time", at);
  if (ext !== undefined) objectOf(ext, "`ext`");
  return fieldsOf(event, `this ${type} line`, lineFields[type as Line["type"]]) as Line;
}

export function startHistory(line: Line): History {
  if (line.type !== "session") {
    throw new Error(`this ${line.type} line is in no session: put {"type":"session","version":1} above it`);
  }
  optionalString(line.name, "`name`");
  const history = new History(identityOf(line));
  history.addFacts(metadataOf(line));
  return history;
}

/** Returns what a check line asks. */
export function applyLine(history: History, line: Line, sizeLimit: number): Check | undefined {
  switch (line.type) {
    case "check":
      return readCheck(history, line, sizeLimit);
    case "message":
      applyMessage(history, line);
      break;
    case "metadata":
      if (line.ext?.replaces !== undefined)
        history.removeFacts(stringsOf(line.ext.replaces, "`ext.replaces`"));
      history.addFacts(triplesOf(line.facts, "`facts`"));
      break;
    case "question":
      applyQuestion(history, line);
      break;
    case "answer":
      history.questions.settle(stringOf(line.question, "`question`"), answerOf(line));
      break;
    case "roles":
      if (line.principal !== undefined || line.tenant !== undefined)
        history.signIn(stringOf(line.principal, "`principal`"), optionalString(line.tenant, "`tenant`"));
      history.setRoles(
        [...new Set(stringsOf(line.roles, "`roles`"))],
        optionalString(line.entity, "`entity`"),
      );
      break;
    case "session":
      throw new Error("a second session starts here, and a stored log holds only one");
  }
  return undefined;
}

function applyMessage(history: History, line: Line): void {
  const id = stringOf(line.id, "`id`");
  if (history.graph.find(id) !== undefined)
    throw new Error(`duplicate ID ${quote(id)}: an earlier message has it`);
  const draft = draftOf(line);
  const question = optionalString(line.approval, "`approval`");
  const approval = question === undefined ? undefined : history.questions.get(question);
  if (approval !== undefined && !isUnspent(approval)) {
    throw new Error(`question ${quote(approval.id)} has no approval left to spend`);
  }
  const node = history.graph.add(id, history.compacted(draft), history.inputsOf(draft));
  if (draft.started !== undefined && line.at !== undefined) history.starts.setTime(id, line.at);
  if (approval !== undefined) history.questions.spend(approval, node);
}

function applyQuestion(history: History, line: Line): void {
  const id = stringOf(line.id, "`id`");
  if (history.questions.find(id)) throw new Error(`duplicate ID ${quote(id)}: an earlier question has it`);
  const suggestions = stringsOf(line.suggestions ?? [], "`suggestions`");
  history.questions.add({
    id,
    call: proposalOf(line.action, Number.POSITIVE_INFINITY).call,
    inputs: history.nodes(stringsOf(line.inputs, "`inputs`")),
    key: optionalString(line.key, "`key`"),
    at: line.at,
    reasons: stringsOf(line.reasons, "`reasons`").map((message, at) => ({
      message,
      suggestion: suggestions[at] ?? "",
    })),
  });
}

function readCheck(history: History, line: Line, sizeLimit: number): Check {
  const { action, actions, expect } = line;
  if ((action === undefined) === (actions === undefined)) {
    throw new Error("a check must have either `action` or `actions`");
  }
  const proposals = atOneTime(
    listOf(action === undefined ? actions : [action], "`actions`", (each) => proposalOf(each, sizeLimit)),
  );
  if (expect !== undefined) {
    const { length } = listOf(
      action === undefined ? expect : [expect],
      "`expect` of a batch",
      checkExpectation,
    );
    if (length !== proposals.length) {
      throw new Error(
        `\`expect\` must have one entry for each action: it has ${length} for ${proposals.length}`,
      );
    }
  }
  optionalString(line.policy, "`policy`");
  if (line.ext !== undefined) applyExtras(history, line.ext);
  return { proposals, current: history.currentOf(proposals, stringsOf(line.inputs, "`inputs`")) };
}

function checkExpectation(expectation: unknown): void {
  const fields: Fields =
    typeof expectation === "string"
      ? { verdict: expectation }
      : fieldsOf(expectation, "`expect`", ["verdict", "reasons", "transforms"]);
  const { verdict, reasons = [], transforms = [] } = fields;
  if (verdict !== "allow" && verdict !== "ask" && verdict !== "deny") {
    throw wrongType("the expected verdict", "allow, ask or deny", verdict);
  }
  stringsOf(reasons, "`reasons`");
  stringsOf(transforms, "`transforms`");
}
