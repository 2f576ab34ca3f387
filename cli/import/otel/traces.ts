// Gathers spans and log records. They come in any order and from several files, so their content waits on disk.
import { type Fields, objectOf } from "../../../runtime/input/fields.ts";
import { readMessage } from "../formats/message.ts";
import { callOf, fieldsIn, listIn, nameIn, parsed } from "../formats/parts.ts";
import { resultOf } from "../formats/result.ts";
import type { Repeats } from "../repeats.ts";
import type { Report } from "../report.ts";
import type { Conversation } from "../session.ts";
import { Spool } from "../spool.ts";
import { timeOf } from "../time.ts";
import type { Turn } from "../turn.ts";
import { type Content, contentIn, contentOfEvent } from "./content.ts";
import { Merger, type ToolRun } from "./merge.ts";
import { attributesOf, member, plainValue } from "./otlp.ts";
import { type Span, type Step, stepsByConversation } from "./steps.ts";

interface Stored {
  readonly turns?: readonly Turn[];
  readonly run?: ToolRun;
}

function first(attributes: Fields, ...keys: string[]): unknown {
  return keys.map((key) => attributes[key]).find((value) => value !== undefined);
}

export class Traces {
  readonly #report: Report;
  readonly #spool = new Spool<Stored>();
  /** By trace and by ID. */
  readonly #traces = new Map<string, Map<string, Span>>();
  /** Stands for an ID where a record has none. */
  #unnamed = 0;

  constructor(report: Report) {
    this.#report = report;
  }

  addSpan(written: unknown): void {
    const fields = objectOf(written, "a span");
    const attributes = attributesOf(fields.attributes);
    const span = this.#spanOf(fields, attributes);
    this.#unnamed += 1;
    span.parent = nameIn(member(fields, "parentSpanId"));
    span.start = Number(member(fields, "startTimeUnixNano") ?? 0);
    span.end = Number(member(fields, "endTimeUnixNano") ?? span.start);
    const operation = attributes["gen_ai.operation.name"];
    span.isAgent = operation === "invoke_agent" || operation === "invoke_workflow";

    const tool = first(attributes, "gen_ai.tool.name", "ai.toolCall.name");
    if (operation === "execute_tool" || (tool !== undefined && operation === undefined)) {
      this.#addTool(
        span,
        String(tool ?? String(fields.name).replace(/^execute_tool /, "")),
        fields,
        attributes,
      );
    } else if (operation !== "embeddings" && operation !== "create_agent") {
      this.#addContent(span, contentIn(attributes), true);
      for (const event of listIn(fields.events, "`events`").map(fieldsIn)) {
        this.#addEvent(span, String(event.name), attributesOf(event.attributes), undefined);
      }
      span.isModel = !span.isAgent && (operation ?? attributes["gen_ai.request.model"]) !== undefined;
    }
    span.place = this.#report.place;
  }

  addLog(written: unknown): void {
    const fields = objectOf(written, "a log record");
    const attributes = attributesOf(fields.attributes);
    const name = String(member(fields, "eventName") ?? attributes["event.name"]);
    if (!name.startsWith("gen_ai.")) {
      this.#report.skip("log records that are not GenAI events");
      return;
    }
    const span = this.#spanOf(fields, attributes);
    const time =
      Number(member(fields, "timeUnixNano")) || Number(member(fields, "observedTimeUnixNano") ?? 0);
    span.start ||= time;
    span.end = Math.max(span.end, time);
    this.#addEvent(span, name, attributes, plainValue(fields.body));
    // Outside any trace, a request's events end with its reply.
    if (span.output.length > 0) this.#unnamed += 1;
  }

  #spanOf(fields: Fields, attributes: Fields): Span {
    const [trace = "", id = ""] = ["traceId", "spanId"].map((key) => {
      const written = nameIn(member(fields, key)) ?? "";
      return /^0*$/.test(written) ? `request ${this.#unnamed + 1}` : written;
    });
    const spans = this.#traces.get(trace) ?? new Map<string, Span>();
    const span = spans.get(id) ?? {
      trace,
      start: 0,
      end: 0,
      input: [],
      output: [],
      place: this.#report.place,
    };
    this.#traces.set(trace, spans.set(id, span));
    span.conversation ??= nameIn(first(attributes, "gen_ai.conversation.id", "session.id"));
    span.principal ??= nameIn(first(attributes, "user.id", "enduser.id"));
    span.agent ??= nameIn(attributes["gen_ai.agent.name"]);
    return span;
  }

  #addEvent(span: Span, name: string, attributes: Fields, body: unknown): void {
    const message = contentOfEvent(name, attributes, body);
    this.#addContent(span, message ?? contentIn({ ...fieldsIn(body), ...attributes }), message === undefined);
  }

  /** A whole list replaces what another form of the same request gave. A single message is added to those before it. */
  #addContent(span: Span, content: Content, isWhole: boolean): void {
    const { skip } = this.#report;
    const reading = { report: { skip, formats: new Set<string>() } };
    for (const side of ["input", "output"] as const) {
      const turns = content[side].flatMap((message) => readMessage(message, reading));
      if (turns.length === 0 || (!isWhole && span.whole?.[side])) continue;
      const number = this.#spool.add({ turns });
      if (isWhole) {
        span[side] = [number];
        span.whole = { ...span.whole, [side]: true };
      } else span[side].push(number);
    }
  }

  #addTool(span: Span, tool: string, fields: Fields, attributes: Fields): void {
    const { skip } = this.#report;
    const { code, message } = fieldsIn(fields.status);
    const failed = code === 2 || code === "STATUS_CODE_ERROR" || attributes["error.type"] !== undefined;
    const callId = first(attributes, "gen_ai.tool.call.id", "ai.toolCall.id");
    const args = first(
      attributes,
      "gen_ai.tool.call.arguments",
      "ai.toolCall.args",
      "gcp.vertex.agent.tool_call_args",
    );
    const encoded = first(attributes, "ai.toolCall.result", "gcp.vertex.agent.tool_response");
    const value =
      attributes["gen_ai.tool.call.result"] ??
      parsed(encoded) ??
      (failed ? (message ?? attributes["error.type"] ?? "") : undefined);
    const run = {
      call: callOf(callId, tool, args),
      result: { ...resultOf({ callId, tool, value, failed }, skip), at: timeOf(span.end) },
      hasArguments: args !== undefined,
      hasResult: value !== undefined,
    };
    span.tool = { name: tool, number: this.#spool.add({ run }) };
  }

  *conversations(repeats: Repeats): Generator<Conversation> {
    for (const [name, steps] of stepsByConversation(this.#traces.values(), this.#report)) {
      const [{ span }] = steps;
      const principal = steps.find((step) => step.principal)?.principal;
      const turns = this.#turns(steps, new Merger(repeats, this.#report));
      yield { name, place: span.place, principal, at: timeOf(span.start), turns };
    }
    this.#spool.close();
  }

  *#turns(steps: readonly Step[], merger: Merger): Generator<Turn> {
    const turnsAt = (numbers: readonly number[]): Turn[] =>
      numbers.flatMap((number) => this.#spool.get(number).turns ?? []);
    for (const step of steps) {
      const { span, kind } = step;
      this.#report.place = span.place;
      const run = span.tool && this.#spool.get(span.tool.number).run;
      if (run) yield* merger.tool(run, step);
      else if (kind === "input") yield* merger.input(turnsAt(span.input), step);
      else yield* merger.output(turnsAt(span.output), step);
    }
    yield* merger.end();
  }
}
