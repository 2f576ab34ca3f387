// Sorts spans into conversations, and each conversation into the order in which things happened.
import type { Place } from "../../../frame/errors.ts";
import type { Report } from "../report.ts";

/** What is held in memory of a span. Its content is known by numbers in a spool. */
export interface Span {
  readonly trace: string;
  place: Place;
  parent?: string | undefined;
  /** In nanoseconds since 1970. */
  start: number;
  end: number;
  conversation?: string | undefined;
  principal?: string | undefined;
  agent?: string | undefined;
  isAgent?: boolean;
  isModel?: boolean;
  input: number[];
  output: number[];
  /** Which of the two came as a whole list, and not message by message. */
  whole?: { readonly input?: boolean; readonly output?: boolean };
  tool?: { readonly name: string; readonly number: number };
}

export interface Step {
  readonly kind: "input" | "output" | "tool";
  readonly span: Span;
  readonly time: number;
  /** The tool that this runs inside, as a sub-agent does. */
  readonly within: Span | undefined;
  readonly agent: string | undefined;
  readonly principal: string | undefined;
}

const hasContent = ({ input, output }: Span): boolean => input.length + output.length > 0;

/** Nearest first. */
function ancestorsOf(span: Span, spans: ReadonlyMap<string, Span>): Span[] {
  const ancestors = new Set<Span>([span]);
  // A set's loop visits what is added to it, and ends even if the parents form a ring.
  for (const { parent = "" } of ancestors) ancestors.add(spans.get(parent) ?? span);
  return [...ancestors].slice(1);
}

/** A conversation is all that shares a `gen_ai.conversation.id`, or else one trace. */
export function stepsByConversation(
  traces: Iterable<ReadonlyMap<string, Span>>,
  report: Report,
): [name: string, steps: [Step, ...Step[]]][] {
  const conversations = new Map<string, [Step, ...Step[]]>();
  for (const spans of traces) {
    const ordered = [...spans.values()].sort((left, right) => left.start - right.start);
    const lineages = new Map(
      ordered.filter((span) => span.tool || hasContent(span)).map((span) => [span, ancestorsOf(span, spans)]),
    );
    for (const span of ordered.filter((other) => !lineages.has(other))) {
      const what = span.isModel
        ? "model calls whose messages were not captured"
        : "spans with no messages and no tool";
      report.skip(what, span.place);
    }
    const repeated = repeatedAmong(lineages);
    let name = ordered.find(({ conversation }) => conversation)?.conversation;
    for (const [span, ancestors] of lineages) {
      if (repeated.has(span)) continue;
      const line = [span, ...ancestors];
      name = line.findLast(({ conversation }) => conversation)?.conversation ?? name ?? span.trace;
      const common = {
        span,
        within: ancestors.find(({ tool }) => tool),
        agent: line.find(({ agent }) => agent)?.agent,
        principal: line.find(({ principal }) => principal)?.principal,
      };
      const steps: Step[] = span.tool
        ? [{ ...common, kind: "tool", time: span.start }]
        : [
            { ...common, kind: "input", time: span.start },
            // A streamed reply's tools start before its span ends, but an agent's answer follows all of its tools.
            { ...common, kind: "output", time: span.isAgent ? span.end : span.start },
          ];
      for (const step of steps) {
        if (!conversations.get(name)?.push(step)) conversations.set(name, [step]);
      }
    }
  }
  for (const steps of conversations.values()) steps.sort((left, right) => left.time - right.time);
  return [...conversations].sort(([, [left]], [, [right]]) => left.time - right.time);
}

/** An agent's span repeats the model calls inside it, and two libraries may each trace one call. */
function repeatedAmong(lineages: ReadonlyMap<Span, readonly Span[]>): Set<Span> {
  const repeated = new Set<Span>();
  for (const [span, ancestors] of lineages) {
    if (span.tool) {
      const nearest = ancestors.find((ancestor) => lineages.has(ancestor));
      if (nearest?.tool?.name === span.tool.name) repeated.add(span);
      continue;
    }
    for (const ancestor of ancestors) {
      if (ancestor.tool) break;
      repeated.add(ancestor);
    }
  }
  return repeated;
}
