// Finds the conversations in logs of any shape, and gives their events.

import { InputError, type Place } from "../../frame/errors.ts";
import type { SessionEvent } from "../../runtime/index.ts";
import { type Fields, messageOf, objectOf, wrongType } from "../../runtime/input/fields.ts";
import { isMessage, type Reading, readMessage } from "./formats/message.ts";
import type { FormatName } from "./formats/names.ts";
import { fieldsIn, isObject, nameIn } from "./formats/parts.ts";
import type { Bytes } from "./input/bytes.ts";
import { type Item, isList, itemsOf, valuesIn } from "./input/values.ts";
import { member } from "./otel/otlp.ts";
import { Traces } from "./otel/traces.ts";
import { type LoggedRequest, principalIn, requestIn, threadIn, titleIn, wrapsRequest } from "./record.ts";
import { Repeats } from "./repeats.ts";
import { Report } from "./report.ts";
import { type Conversation, eventsOf } from "./session.ts";
import { Threads } from "./threads.ts";
import { timeIn } from "./time.ts";
import type { Turn } from "./turn.ts";

export interface ImportSettings {
  readonly formats?: readonly FormatName[] | undefined;
  readonly roles?: readonly string[] | undefined;
  /** Takes each fault, after which the import goes on. Without it, the first one is thrown. */
  readonly onError?: ((error: InputError) => void) | undefined;
}

/** The events of a parsed log: a list of messages, an object with `messages`, or any other shape. */
export function importValue(value: unknown, name = "log", settings: ImportSettings = {}): SessionEvent[] {
  const importer = new Importer(settings);
  return [...importer.value({ place: { file: name }, path: "", read: () => value }), ...importer.end()];
}

/** Grafana Tempo calls its resource spans `batches`. */
const otlpLists = [
  "resourceSpans",
  "batches",
  "scopeSpans",
  "spans",
  "resourceLogs",
  "scopeLogs",
  "logRecords",
];

export class Importer {
  readonly report = new Report();
  readonly #settings: ImportSettings;
  readonly #reading: Reading;
  readonly #repeats = new Repeats();
  readonly #traces = new Traces(this.report);
  readonly #threads = new Threads(this.report);

  constructor(settings: ImportSettings) {
    this.#settings = settings;
    this.#reading = { report: this.report, formats: settings.formats };
  }

  *file(bytes: Bytes, file: string): Generator<SessionEvent> {
    yield* this.#events(this.#inList(valuesIn(bytes, file).items(), { file }));
  }

  *value(item: Item): Generator<SessionEvent> {
    yield* this.#events(this.#inList([item], item.place));
  }

  /** The conversations that had to wait for the end of the last file. */
  *end(): Generator<SessionEvent> {
    yield* this.#events(this.#threads.conversations());
    yield* this.#events(this.#traces.conversations(this.#repeats));
  }

  *#events(conversations: Iterable<Conversation>): Generator<SessionEvent> {
    for (const conversation of conversations)
      yield* eventsOf(conversation, this.report, this.#settings.roles);
  }

  /** Gives what `read` gives for each item, and a place to its faults. */
  *#each<Result>(
    items: Iterable<Item>,
    read: (value: unknown, item: Item) => Iterable<Result>,
  ): Generator<Result> {
    const { onError } = this.#settings;
    const fail = (error: unknown, { place, path }: Omit<Item, "read">): void => {
      const fault =
        error instanceof InputError
          ? error
          : new InputError(`${path ? `in ${path}: ` : ""}${messageOf(error)}`, place);
      if (onError === undefined) throw fault;
      onError(fault);
    };
    try {
      for (const item of items) {
        try {
          this.report.place = item.place;
          const value = item.read();
          if (value !== undefined) yield* read(value, item);
        } catch (error) {
          fail(error, item);
        }
      }
    } catch (error) {
      fail(error, { place: this.report.place, path: "" });
    }
  }

  /** The messages that stand in a list itself are one conversation, unless they name theirs. */
  *#inList(items: Iterable<Item>, place: Place): Generator<Conversation> {
    const found = this.#each(items, (value, item): Iterable<Conversation | Turn> => {
      if (isList(value)) return this.#inList(itemsOf(value, item), item.place);
      if (!isObject(value)) throw wrongType("each entry of a log", "a message, a list or an object", value);
      if (value.type === "session" && value.version === 1) {
        throw new TypeError("this is a session file already; give it to `sasy test` as it is");
      }
      return isMessage(value) && !wrapsRequest(value)
        ? this.#loose(value, item)
        : this.#inObject(value, item);
    });
    // The turns are handed on as they are read, so one iterator serves both loops.
    let next = found.next();
    function* turns(): Generator<Turn> {
      for (; !next.done && "kind" in next.value; next = found.next()) yield next.value;
    }
    while (!next.done) {
      if ("kind" in next.value) yield { name: nameOf(place), place, turns: turns() };
      else {
        yield next.value;
        next = found.next();
      }
    }
  }

  #loose(message: Fields, { place }: Item): Turn[] {
    const turns = readMessage(message, this.#reading);
    const name = threadIn([message]);
    if (name === undefined) return turns;
    this.#threads.add(name, { name, place, principal: principalIn([message]), turns });
    return [];
  }

  *#inObject(record: Fields, item: Item): Generator<Conversation> {
    const { place } = item;
    if (["resourceSpans", "resourceLogs", "batches"].some((key) => isList(member(record, key)))) {
      if (this.#settings.formats?.includes("otel") === false)
        throw new TypeError("this is otel, which is not what --format says");
      this.report.formats.add("otel");
      this.#inOtlp(record, item);
      return;
    }
    const request = requestIn(record, item);
    if (request === undefined) {
      const key = ["conversations", "data"].find((name) => isList(record[name])) ?? "";
      const list = record[key];
      if (isList(list)) yield* this.#inList(itemsOf(list, item, key), place);
      else this.report.skip("objects that hold no messages");
      return;
    }
    const { holders, response } = request;
    const conversation = {
      name: titleIn(holders) ?? nameOf(item.place) + item.path,
      place,
      principal: principalIn(holders),
      at: timeIn(holders, this.report.skip),
      turns: this.#turns(request),
    };
    // The Responses API keeps the history itself, so a request may hold only what is new.
    const earlier = holders.map((holder) => nameIn(holder.previous_response_id)).find(Boolean);
    const stored = holders
      .map(({ conversation }) => nameIn(fieldsIn(conversation).id ?? conversation))
      .find(Boolean);
    const id = isList(response.output) ? nameIn(response.id) : undefined;
    const thread = earlier ?? (id && (stored ?? id));
    if (thread === undefined) yield conversation;
    else this.#threads.add(thread, conversation, id);
  }

  #inOtlp(owner: Fields, item: Item): void {
    for (const key of otlpLists) {
      const list = member(owner, key);
      if (!isList(list)) continue;
      const added = this.#each(itemsOf(list, item, key), (value, inner) => {
        if (key === "spans") this.#traces.addSpan(value);
        else if (key === "logRecords") this.#traces.addLog(value);
        else this.#inOtlp(objectOf(value, `each of \`${key}\``), inner);
        return [];
      });
      added.next();
    }
  }

  *#turns({ history, reply, response }: LoggedRequest): Generator<Turn> {
    const read = (items: Iterable<Item>): Iterable<Turn> =>
      this.#each(items, (value) => readMessage(value, this.#reading));
    if (reply === undefined) {
      yield* read(history);
      return;
    }
    const follow = this.#repeats.follow();
    for (const turn of read(history)) yield follow(turn, false);
    const at = timeIn([response], () => {});
    for (const turn of read(reply)) yield follow({ ...turn, at: turn.at ?? at }, true);
  }
}

function nameOf({ file, line }: Place): string {
  return line === undefined ? file : `${file}:${line}`;
}
