// `sasy/esbuild`
import type { Plugin } from "esbuild";
import type { PluginOptions } from "./module.ts";
import { plugin } from "./plugin.ts";

export type { PluginOptions };

/** Lets a program `import policy from "./policy.dl"`. */
export function sasy(options?: PluginOptions): Plugin {
  return plugin.esbuild(options);
}

export default sasy;
