// Each program here uses the installed package as its page in the docs does, with a model that calls `publish`.
import assert from "node:assert/strict";
import { z } from "zod";

export const schema = z.object({});

export function publish(): string {
  return "Published";
}

export function expectDenied(messages: unknown): void {
  assert.match(JSON.stringify(messages), /Nothing may be published/);
  assert.doesNotMatch(JSON.stringify(messages), /Published/);
}
