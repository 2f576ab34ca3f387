// Apart from index.ts, so that `sasy/guard` loads no more of a host than what its tools do.
import type { Toolset } from "../core/functors/toolset.ts";
import { claudeCodeTools } from "./claude-code/tools.ts";
import { codexTools } from "./codex/tools.ts";
import { piTools } from "./pi/tools.ts";

export const toolsets: readonly Toolset[] = [claudeCodeTools, codexTools, piTools];
