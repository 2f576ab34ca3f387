// Decisions as OpenTelemetry spans and metrics. A reason's words may quote a message or an argument, so only
// its kind and the place of its rule are given.
import {
  type Counter,
  type Histogram,
  type MeterProvider,
  metrics,
  SpanStatusCode,
  type TracerProvider,
  trace,
} from "@opentelemetry/api";
import type { DecisionListener } from "../core/public.ts";

export interface TelemetryOptions {
  /** The global one unless given. */
  readonly tracerProvider?: TracerProvider | undefined;
  /** The global one unless given. */
  readonly meterProvider?: MeterProvider | undefined;
}

/** In seconds: from a check in memory to one that waits for a model. */
const durationBuckets = [0.0001, 0.00025, 0.001, 0.0025, 0.01, 0.025, 0.1, 0.25, 1, 2.5, 10, 30];

/** A listener for a monitor's `onDecision`. */
export function openTelemetry({ tracerProvider, meterProvider }: TelemetryOptions = {}): DecisionListener {
  const tracer = (tracerProvider ?? trace).getTracer("sasy");
  let instruments: Instruments | undefined;
  return ({ verdict, reasons, candidate }, call, { policy, milliseconds, enforced }) => {
    // Unlike a tracer, a meter that is taken before the SDK has started stays a no-op.
    const provider = meterProvider ?? metrics.getMeterProvider();
    if (instruments?.provider !== provider) instruments = instrumentsOf(provider);
    const attributes = {
      "gen_ai.tool.name": call.tool,
      "sasy.verdict": verdict,
      "sasy.policy": policy,
      "sasy.enforced": enforced,
      ...(candidate && { "sasy.candidate.verdict": candidate.verdict }),
    };
    const failed = reasons.some(({ kind }) => kind === "error");
    instruments.decisions.add(1, { ...attributes, "sasy.error": failed });
    instruments.duration.record(milliseconds / 1000, attributes);

    const endTime = Date.now();
    const span = tracer.startSpan(`sasy check ${call.tool}`, {
      startTime: endTime - milliseconds,
      attributes: {
        ...attributes,
        "gen_ai.conversation.id": call.conversation,
        "gen_ai.tool.call.id": call.id,
        "sasy.reason.kinds": reasons.map(({ kind }) => kind),
        "sasy.reason.rules": reasons.map(({ rule }) => (rule ? `${rule.file}:${rule.line}` : "")),
      },
    });
    if (failed) span.setStatus({ code: SpanStatusCode.ERROR });
    span.end(endTime);
  };
}

interface Instruments {
  readonly provider: MeterProvider;
  readonly decisions: Counter;
  readonly duration: Histogram;
}

function instrumentsOf(provider: MeterProvider): Instruments {
  const meter = provider.getMeter("sasy");
  return {
    provider,
    decisions: meter.createCounter("sasy.decisions", {
      description: "Decisions on tool calls",
      unit: "{decision}",
    }),
    duration: meter.createHistogram("sasy.check.duration", {
      description: "How long a check took",
      unit: "s",
      advice: { explicitBucketBoundaries: durationBuckets },
    }),
  };
}
