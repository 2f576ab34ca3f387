// A record is an object that holds a conversation: a request's body, alone or with its response.
import type { Fields } from "../../runtime/input/fields.ts";
import { isMessage } from "./formats/message.ts";
import { fieldsIn, isObject, nameIn } from "./formats/parts.ts";
import { type Item, isList, itemsOf } from "./input/values.ts";

export interface LoggedRequest {
  /** The objects that may hold its name, its user and its time. */
  readonly holders: readonly Fields[];
  /** The messages that the model was given. */
  readonly history: Iterable<Item>;
  /** The messages of the response, if the record has one. */
  readonly reply: Iterable<Item> | undefined;
  readonly response: Fields;
}

/** Where batch files, proxies and LangGraph put a request or a state. */
const wrappers = ["request", "body", "params", "values", "channel_values"];

function holdersOf(record: Fields): Fields[] {
  const inner = wrappers.map((key) => record[key]).find(isObject);
  return inner === undefined || record.messages !== undefined ? [record] : [record, ...holdersOf(inner)];
}

/** A log's own `type`, such as `chat` or `llm_call`, can make a record look like a message. */
export function wrapsRequest(record: Fields): boolean {
  const [, ...inner] = holdersOf(record);
  return inner.some(({ messages, input }) => (messages ?? input) !== undefined);
}

export function requestIn(record: Fields, item: Item): LoggedRequest | undefined {
  const holders = holdersOf(record);
  const request = holders.at(-1) ?? record;
  const outer = isObject(record.response) ? record.response : record;
  const response = isObject(outer.body) && outer !== record ? outer.body : outer;
  const reply = replyIn(response, response !== record, item);
  const { messages, input, system, instructions = response.instructions } = request;
  const key = messages === undefined ? "input" : "messages";
  const given = messages ?? input;
  if (messages !== undefined && !isList(messages)) throw new TypeError("`messages` must be a list");
  if (!isList(given) && reply === undefined && !(typeof given === "string" && request.model))
    return undefined;

  // A request for embeddings has an `input` too.
  if (Array.isArray(input) && key === "input" && !input.some(isObject) && input.length > 0) return undefined;

  const prompt = (path: string, role: string, content: unknown): Item[] =>
    content
      ? [{ ...item, path: `${item.path}.${path}`.replace(/^\./, ""), read: () => ({ role, content }) }]
      : [];
  function* history(): Generator<Item> {
    yield* prompt("system", "system", system);
    yield* Array.isArray(instructions)
      ? itemsOf(instructions, item, "instructions")
      : prompt("instructions", "system", instructions);
    yield* isList(given) ? itemsOf(given, item, key) : prompt(key, "user", given);
  }
  return { holders: [...holders, response], history: history(), reply, response };
}

function replyIn(response: Fields, isApart: boolean, item: Item): Iterable<Item> | undefined {
  const { choices, output, messages } = response;
  // The other choices are replies that the application did not go on with.
  if (Array.isArray(choices)) return itemsOf(choices.slice(0, 1), item, "choices");
  if (isList(output)) return itemsOf(output, item, "output");
  if (isApart && isMessage(response)) return [{ ...item, read: () => response }];
  return isApart && Array.isArray(messages) ? itemsOf(messages, item, "response.messages") : undefined;
}

function firstOf(holders: readonly Fields[], keys: readonly string[]): string | undefined {
  const places = holders.flatMap((holder) => [holder, fieldsIn(holder.metadata)]);
  return keys.flatMap((key) => places.map((place) => nameIn(place[key]))).find(Boolean);
}

const threadKeys = ["conversation", "session", "thread", "chat"].flatMap((key) => [`${key}_id`, `${key}Id`]);

export function threadIn(holders: readonly Fields[]): string | undefined {
  return firstOf(holders, threadKeys);
}

export function titleIn(holders: readonly Fields[]): string | undefined {
  return threadIn(holders) ?? firstOf(holders, ["id", "custom_id", "name", "title"]);
}

export function principalIn(holders: readonly Fields[]): string | undefined {
  return firstOf(holders, ["principal", "user_id", "userId", "user", "safety_identifier"]);
}
