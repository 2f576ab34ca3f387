import type { Host } from "../core/host.ts";
import { claudeCode } from "./claude-code/index.ts";
import { codex } from "./codex/index.ts";
import { pi } from "./pi/index.ts";

/** The first is the default. */
export const hosts: readonly [Host, ...Host[]] = [claudeCode, codex, pi];
