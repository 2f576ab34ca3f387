// Import it before any framework: it turns tracing off, and fails a test in which anything tries to connect.
import { Socket } from "node:net";
import { afterEach, expect } from "vitest";

for (const name of Object.keys(process.env)) {
  if (/^(LANGCHAIN|LANGSMITH|OTEL|GOOGLE|GEMINI|AI_GATEWAY)_/.test(name)) delete process.env[name];
}
process.env.LANGSMITH_TRACING = "false";
process.env.OTEL_SDK_DISABLED = "true";
process.env.METADATA_SERVER_DETECTION = "none";

const attempts: unknown[] = [];

function refuse(target: unknown): never {
  attempts.push(target);
  throw new Error("these tests have no network");
}

Socket.prototype.connect = refuse;
globalThis.fetch = refuse;

afterEach(() => expect(attempts.splice(0)).toEqual([]));
