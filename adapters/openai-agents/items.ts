// Turns the SDK's items into entries, and keeps marks on them.
import type { AgentInputItem } from "@openai/agents";
import { jsonOrText } from "../core/arguments.ts";
import type { ProviderResult, Reply } from "../core/conversation.ts";
import { type Entry, type Mark, markIn, type ProposedCall, type ReplyEntry } from "../core/entry.ts";
import { readMcpResult } from "../core/result.ts";
import type { Shown } from "../core/run-input.ts";
import { digest, textOf } from "../core/text.ts";

type Fields = Readonly<Record<string, unknown>>;

interface Part extends Fields {
  readonly type: string;
  readonly providerData?: Fields | undefined;
}

/** What is read of any kind of item. */
export interface Item {
  readonly type?: string | undefined;
  readonly role?: string;
  readonly content?: unknown;
  readonly name?: string | undefined;
  readonly namespace?: string | undefined;
  readonly callId?: string | null | undefined;
  readonly arguments?: unknown;
  readonly output?: unknown;
  readonly providerData?: Fields | undefined;
}

/**
 * An item has no field for an application's data, and the SDK copies `providerData` into its requests, all but
 * the keys that it sets itself. Under one of those, a mark is never sent, even by a run without sasy.
 */
function markKey({ type, role }: Item): string | undefined {
  if (type === "function_call") return "id";
  return role === undefined ? undefined : "role";
}

function markOf(item: Item): Mark | undefined {
  return markIn((item.providerData?.[markKey(item) ?? ""] as Fields | undefined)?.sasy);
}

export function withMark<Marked extends Item>(item: Marked, mark: Mark): Marked {
  const key = markKey(item);
  return key === undefined
    ? item
    : { ...item, providerData: { ...item.providerData, [key]: { sasy: mark } } };
}

/** Another provider's model may pass on every key. */
export function withoutMark(item: AgentInputItem): AgentInputItem {
  if (markOf(item) === undefined) return item;
  const { providerData: { [markKey(item) ?? ""]: _, ...providerData } = {}, ...rest } = item;
  return (Object.keys(providerData).length > 0 ? { ...rest, providerData } : rest) as AgentInputItem;
}

export function itemsOf(input: string | readonly Item[]): readonly Item[] {
  return typeof input === "string" ? [{ role: "user", content: input }] : input;
}

function partsOf(content: unknown): readonly Part[] {
  return typeof content === "string" ? [{ type: "text", text: content }] : ([content ?? []].flat() as Part[]);
}

function textIn({ content }: Item): string {
  return partsOf(content)
    .map(({ text, refusal, transcript }) => text ?? refusal ?? transcript ?? "")
    .join("");
}

/** Tools of two namespaces may share a name. */
export function toolNameOf({ name = "", namespace = name }: Item): string {
  return namespace === name ? name : `${namespace}.${name}`;
}

function callOf(item: Item): ProposedCall {
  return { id: item.callId ?? "", tool: toolNameOf(item), args: jsonOrText(item.arguments) };
}

/** The work of a tool that is no function tool, which nothing has checked. */
function isUnchecked({ type = "message" }: Item): boolean {
  return !/^(message|reasoning|compaction|function_call(_result)?|tool_search_\w+)$/.test(type);
}

function providerResultsIn(items: readonly Item[]): ProviderResult[] {
  const ran = items.filter(isUnchecked).map((value) => ({ tool: value.name ?? value.type ?? "", value }));
  const cited = items
    .flatMap((item) => (item.role === undefined ? [] : partsOf(item.content)))
    .flatMap(({ providerData }) => (providerData?.annotations as Fields[] | undefined) ?? [])
    .filter(({ type }) => type === "url_citation");
  return ran.length === 0 && cited.length > 0 ? [{ tool: "citations", value: cited }] : ran;
}

export function replyOf(items: readonly Item[]): Reply & ReplyEntry {
  return {
    kind: "reply",
    text: items
      .filter(({ role }) => role !== undefined)
      .map(textIn)
      .join(""),
    calls: items.filter(({ type }) => type === "function_call").map(callOf),
    mark: items.map(markOf).find((mark) => mark !== undefined),
    providerResults: providerResultsIn(items),
  };
}

/** Splits the model's items into its replies. An item with no mark goes with the next that has one. */
function repliesIn(items: readonly Item[]): ReplyEntry[] {
  const groups: Item[][] = [];
  let token: string | undefined;
  for (const item of items.toReversed()) {
    const own = markOf(item)?.token ?? (markKey(item) === undefined ? token : undefined);
    if (groups.length === 0 || own !== token) groups.unshift([]);
    token = own;
    groups[0]?.unshift(item);
  }
  return groups
    .filter((group) => group.some((item) => markKey(item) !== undefined || isUnchecked(item)))
    .map((group) => {
      const { providerResults = [], ...reply } = replyOf(group);
      // No recorded reply has this text, so it is unattributed.
      return reply.mark === undefined && providerResults.length > 0
        ? { ...reply, text: textOf(group) }
        : reply;
    });
}

function entryOf(item: Item, unchecked: readonly string[]): Entry {
  if (item.type === "compaction") {
    return { kind: "derived", role: "agent", text: "", handle: digest(item), uncertain: true };
  }
  if (item.type !== "function_call_result") {
    const kind = item.role === "user" ? "user" : "system";
    return { kind, text: textIn(item), mark: markOf(item), mayBeDerived: true };
  }
  const content = partsOf(item.output).map((part) =>
    part.type === "input_text" ? { ...part, type: "text" } : part,
  );
  // The SDK answers a refused, blocked or late call itself, in a result that looks like any other.
  const failed = !unchecked.includes(item.name ?? "");
  return { kind: "result", callId: item.callId ?? "", text: readMcpResult({ content }).text, failed };
}

/** `unchecked` names the tools that may have run with no record. */
export function shownIn(items: readonly Item[], unchecked: readonly string[] = []): Shown[] {
  const shown: Shown[] = [];
  const fromModel: Item[] = [];
  const endReplies = () =>
    shown.push(...repliesIn(fromModel.splice(0)).map((entry) => ({ entry, hasMedia: false })));
  for (const item of items) {
    const isPrompt = item.role !== undefined && item.role !== "assistant";
    if (!isPrompt && item.type !== "function_call_result" && item.type !== "compaction") {
      fromModel.push(item);
      continue;
    }
    endReplies();
    const hasMedia = isPrompt && partsOf(item.content).some(({ text }) => text === undefined);
    shown.push({ entry: entryOf(item, unchecked), hasMedia });
  }
  endReplies();
  return shown;
}
