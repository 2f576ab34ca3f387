// Apart from index.ts, since it is bundled into the hook, which must start quickly.
import type { Triage } from "../core/protocol.ts";
import { triageClaudeCode } from "./claude-code/triage.ts";
import { triageCodex } from "./codex/triage.ts";
import { triagePi } from "./pi/triage.ts";

/** By the name of the host. The first is the default. */
export const triages: ReadonlyMap<string, Triage> = new Map([
  ["claude-code", triageClaudeCode],
  ["codex", triageCodex],
  ["pi", triagePi],
]);
