// Frameworks that are too old are installed. They stop their own adapters, with a clear error, and nothing else.
import assert from "node:assert/strict";

await import("sasy");
await import("sasy/loop");
await assert.rejects(import("sasy/ai"), /`sasy\/ai` does not support ai 5\./);
await assert.rejects(import("sasy/langchain"), /`sasy\/langchain` does not support langchain 0\.3\./);
await assert.rejects(import("sasy/openai-agents"), /does not support @openai\/agents 0\.9\./);
