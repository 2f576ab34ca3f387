import { type Decision, errorDecision } from "../decision.ts";
import type { Triple } from "../evaluator/world.ts";
import { none } from "../graph/content.ts";
import {
  checkNothingLost,
  checkSize,
  type Fields,
  fieldsOf,
  jsonText,
  listOf,
  messageOf,
  objectOf,
  quote,
  stringOf,
  triplesOf,
} from "./fields.ts";
import { flatObjectText, isObjectText } from "./json.ts";
import { type Draft, readMessage, sizeOf } from "./message.ts";
import { secondsOf } from "./time.ts";

/** An action with every JSON value as text. */
export type ActionText =
  | { readonly kind: "tool"; readonly tool: string; readonly args: string }
  | { readonly kind: "http"; readonly url: string; readonly body: string; readonly headers: string }
  | { readonly kind: "send"; readonly message: Draft };

/** An action that shares nothing with the caller's. */
export interface Proposal {
  readonly call: ActionText;
  readonly metadata: readonly Triple[];
  /** The time that the caller gave, in seconds. */
  readonly at: number | undefined;
  /** The denial of an action that no rule could judge. */
  readonly refusal: Decision | undefined;
}

const toolFields = ["tool", "args", "metadata", "at"];
const httpFields = ["url", "body", "headers", "metadata", "at"];
const sendFields = ["send", "metadata", "at"];

/** Never throws: whatever is wrong with the action becomes its refusal. */
export function readAction(action: unknown, sizeLimit: number): Proposal {
  try {
    return proposalOf(action, sizeLimit);
  } catch (error) {
    const tool = (action as { tool?: unknown } | undefined)?.tool;
    return unreadable(typeof tool === "string" ? tool : "", messageOf(error));
  }
}

export function readActions(actions: unknown, sizeLimit: number): Proposal[] {
  return atOneTime(listOf(actions, "`actions`", (action) => readAction(action, sizeLimit)));
}

/** A batch is one check, so an action that names another time than the first is refused. */
export function atOneTime(proposals: Proposal[]): Proposal[] {
  const time = givenTime(proposals);
  return proposals.map((proposal) =>
    (proposal.at ?? time) === time
      ? proposal
      : unreadable(toolOf(proposal.call), "the actions of one batch must have the same `at`"),
  );
}

export function givenTime(proposals: readonly Proposal[]): number | undefined {
  return (
    proposals[0]?.at ?? (proposals.length > 1 ? proposals.find(({ at }) => at !== undefined)?.at : undefined)
  );
}

function toolOf(call: ActionText): string {
  return call.kind === "tool" ? call.tool : "";
}

/** Throws if `action` has not the form of an action. */
export function proposalOf(action: unknown, sizeLimit: number): Proposal {
  const fields = objectOf(action, "an action");
  const { args } = fields;
  const flatText = args === undefined ? "{}" : flatObjectText(args);
  const call = callOf(fields, flatText ?? args);
  const metadata = fields.metadata === undefined ? none : distinct(triplesOf(fields.metadata, "`metadata`"));
  let size = callSize(call);
  for (const fact of metadata) size += fact[0].length + fact[1].length + fact[2].length;
  let at: number | undefined;
  try {
    checkSize(size, "the action", sizeLimit);
    if (fields.at !== undefined) at = secondsOf(fields.at, "`at`");
    if (call.kind === "tool" && flatText === undefined) checkNothingLost(args, call.args, "the action");
    if (call.kind === "http")
      checkNothingLost([fields.body, fields.headers], call.body + call.headers, "the action");
  } catch (error) {
    return unreadable(toolOf(call), messageOf(error));
  }
  const refusal = call.kind === "tool" && flatText ? undefined : refusalOf(call, typeof args === "string");
  return { call, metadata, at, refusal };
}

/** The problem stands in for the arguments, so that the log of this check is refused again. */
function unreadable(tool: string, problem: string): Proposal {
  const call: ActionText = { kind: "tool", tool: tool.slice(0, 1000), args: `unreadable: ${problem}` };
  return { call, metadata: none, at: undefined, refusal: errorDecision(problem) };
}

function callOf(action: Fields, args: unknown): ActionText {
  const { tool, url, send } = action;
  if (tool !== undefined) {
    fieldsOf(action, "a tool action", toolFields);
    return { kind: "tool", tool: stringOf(tool, "`tool`"), args: jsonText(args, "`args`") };
  }
  if (url !== undefined) {
    const { body = "", headers = "" } = fieldsOf(action, "an HTTP action", httpFields);
    return {
      kind: "http",
      url: stringOf(url, "`url`"),
      body: jsonText(body, "`body`"),
      headers: jsonText(headers, "`headers`"),
    };
  }
  if (send === undefined) throw new TypeError("an action must have `tool`, `url` or `send`");
  fieldsOf(action, "a send action", sendFields);
  return { kind: "send", message: readMessage(send, Number.POSITIVE_INFINITY) };
}

function callSize(call: ActionText): number {
  if (call.kind === "tool") return call.tool.length + call.args.length;
  return call.kind === "http"
    ? call.url.length + call.body.length + call.headers.length
    : sizeOf(call.message);
}

function refusalOf(call: ActionText, isText: boolean): Decision | undefined {
  if (call.kind === "tool" && !(isText ? isObjectText(call.args) : call.args.startsWith("{"))) {
    return errorDecision(
      `the arguments of ${quote(call.tool)} are not a JSON object`,
      "Pass the arguments as one JSON object, encoded once",
    );
  }
  if (call.kind === "http" && !hasHost(call.url)) {
    return errorDecision(`the URL ${quote(call.url)} has no host`, "Give an absolute URL");
  }
  return undefined;
}

/** INVARIANT: holds exactly when `@url_host` gives a host. */
function hasHost(url: string): boolean {
  if (url.startsWith("/")) return false;
  try {
    const { hostname } = new URL(/^(https?:|[a-z][a-z\d+.-]*:\/\/)/i.test(url) ? url : `http://${url}`);
    return hostname !== "" && hostname !== ".";
  } catch {
    return false;
  }
}

function distinct(triples: readonly Triple[]): readonly Triple[] {
  return triples.length < 2
    ? triples
    : [...new Map(triples.map((triple) => [JSON.stringify(triple), triple])).values()];
}
