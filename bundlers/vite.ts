// `sasy/vite`
import type { Plugin } from "vite";
import type { PluginOptions } from "./module.ts";
import { plugin } from "./plugin.ts";

export type { PluginOptions };

/** Lets a program `import policy from "./policy.dl"`. */
export function sasy(options?: PluginOptions): Plugin {
  return plugin.vite(options);
}

export default sasy;
