// `sasy/guard`
import { functorsFor } from "./core/functors/index.ts";
import { toolsets } from "./hosts/toolsets.ts";

/** The functors that `<sasy/guard.dl>` declares. They read the tools of every host. */
export const functors = functorsFor(toolsets);
