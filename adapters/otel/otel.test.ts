import { metrics } from "@opentelemetry/api";
import { MeterProvider, MetricReader } from "@opentelemetry/sdk-metrics";
import {
  BasicTracerProvider,
  InMemorySpanExporter,
  SimpleSpanProcessor,
} from "@opentelemetry/sdk-trace-base";
import { expect, onTestFinished, test } from "vitest";
import { compiled } from "../../runtime/testing/policies.ts";
import { createMonitor, protectLoop } from "../loop/index.ts";
import { openTelemetry } from "./index.ts";

class Reader extends MetricReader {
  async onForceFlush() {}
  async onShutdown() {}
}

test("each decision is a span and a count, with none of the conversation's text", async () => {
  const policy = await compiled(`IsAuthorized(i) :- Actions(i, _).
    // @deny_message: {args.to} is unknown
    Unauthorized(i) :- Actions(i, $CallTool("mail", args)), args.to != "ana".`);
  const spans = new InMemorySpanExporter();
  const tracerProvider = new BasicTracerProvider({ spanProcessors: [new SimpleSpanProcessor(spans)] });
  const monitor = createMonitor(policy, { onDecision: [openTelemetry({ tracerProvider })] });
  // As in an application that starts its SDK after its modules have loaded.
  const reader = new Reader();
  metrics.setGlobalMeterProvider(new MeterProvider({ readers: [reader] }));
  onTestFinished(() => metrics.disable());

  const loop = protectLoop(monitor, { conversation: "chat", principal: "hush" });
  const toolCalls = [{ to: "ana" }, { to: "hush" }, { to: "hush" }, { hush: 1 }].map((args, at) => ({
    id: `${at}`,
    tool: "mail",
    args,
  }));
  const reply = await loop.model(() => ({ text: "hush", toolCalls }))([{ role: "user", text: "hush" }]);
  for (const call of toolCalls) await loop.tool("mail", () => "hush")(call, reply);

  const finished = spans
    .getFinishedSpans()
    .map(({ name, attributes, status, events }) => ({ name, attributes, status, events }));
  expect(finished.map(({ status }) => status.code)).toEqual([0, 0, 0, 2]);
  expect(finished[1]).toMatchObject({
    name: "sasy check mail",
    attributes: {
      "sasy.verdict": "deny",
      "sasy.policy": policy.hash,
      "gen_ai.conversation.id": "chat",
      "sasy.reason.kinds": ["block"],
      "sasy.reason.rules": ["policy.dl:3"],
    },
  });
  const [decisions, duration] = (await reader.collect()).resourceMetrics.scopeMetrics[0].metrics;
  expect(
    decisions.dataPoints.map(({ attributes, value }) => [
      attributes["sasy.verdict"],
      attributes["sasy.error"],
      value,
    ]),
  ).toEqual([
    ["allow", false, 1],
    ["deny", false, 2],
    ["deny", true, 1],
  ]);
  expect(duration.dataPoints.map(({ value }) => value.count)).toEqual([1, 3]);
  expect(JSON.stringify([finished, decisions, duration])).not.toContain("hush");
});
