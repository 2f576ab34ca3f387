// Turns tracing off, and stops anything that tries to connect.
import { Socket } from "node:net";

for (const name of Object.keys(process.env)) {
  if (/^(LANGCHAIN|LANGSMITH|OTEL|GOOGLE|GEMINI|AI_GATEWAY|OPENAI)_/.test(name)) delete process.env[name];
}
process.env.LANGSMITH_TRACING = "false";
process.env.OTEL_SDK_DISABLED = "true";
process.env.METADATA_SERVER_DETECTION = "none";

export const attempts: unknown[] = [];

function refuse(target: unknown): never {
  attempts.push(target);
  console.error("tried to connect:", target);
  throw new Error("these tests have no network");
}

Socket.prototype.connect = refuse;
globalThis.fetch = refuse;
