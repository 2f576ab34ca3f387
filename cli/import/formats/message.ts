// Tells a message's format by its marks. One with no marks, such as plain text, means the same in all.
import { type Fields, objectOf } from "../../../runtime/input/fields.ts";
import type { Report } from "../report.ts";
import { timeIn } from "../time.ts";
import type { Turn } from "../turn.ts";
import { aiSdk } from "./ai-sdk.ts";
import { anthropic } from "./anthropic.ts";
import { langchain, langchainFields } from "./langchain.ts";
import type { FormatName } from "./names.ts";
import { openaiChat } from "./openai-chat.ts";
import { openaiResponses } from "./openai-responses.ts";
import { otel } from "./otel.ts";
import { type Format, isObject } from "./parts.ts";

export interface Reading {
  readonly report: Pick<Report, "skip" | "formats">;
  /** The formats that `--format` allows. All, if absent. */
  readonly formats?: readonly FormatName[] | undefined;
}

const formats = [openaiChat, openaiResponses, anthropic, aiSdk, otel];

/** A log may wrap each message, to put a time or a conversation's ID beside it. */
function unwrapped(fields: Fields): Fields {
  return fields.role === undefined && isObject(fields.message) ? fields.message : fields;
}

export function isMessage(value: unknown): boolean {
  if (!isObject(value) || value.messages !== undefined) return false;
  const message = unwrapped(value);
  return message.role !== undefined || langchain.marks(message) || openaiResponses.marks(message);
}

function formatOf(message: Fields, reading: Reading): Format {
  // LangChain holds the other formats' parts inside its own messages.
  const marked = langchain.marks(message) ? [langchain] : formats.filter((format) => format.marks(message));
  // Typed text is read alike by all, so it raises no doubt.
  const claimants = marked.length > 1 ? marked.filter((format) => format !== openaiResponses) : marked;
  if (claimants.length === 0) return message.parts === undefined ? openaiChat : aiSdk;
  const names = claimants.map(({ name }) => name).join(" or ");
  const [format, other] = claimants.filter(({ name }) => reading.formats?.includes(name) ?? true);
  if (format === undefined) throw new TypeError(`this message is ${names}, which is not what --format says`);
  if (other !== undefined) throw new TypeError(`this message could be ${names}; say which with --format`);
  reading.report.formats.add(format.name);
  return format;
}

export function readMessage(value: unknown, reading: Reading): Turn[] {
  const written = objectOf(value, "a message");
  const message = unwrapped(written);
  const turns = formatOf(message, reading).read(message, reading.report.skip);
  const at = timeIn([langchainFields(message), written], reading.report.skip);
  return at === undefined ? turns : turns.map((turn) => ({ ...turn, at }));
}
