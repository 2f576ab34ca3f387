// `sasy/webpack`
import type { WebpackPluginInstance } from "webpack";
import type { PluginOptions } from "./module.ts";
import { plugin } from "./plugin.ts";

export type { PluginOptions };

/** Lets a program `import policy from "./policy.dl"`. */
export function sasy(options?: PluginOptions): WebpackPluginInstance {
  return plugin.webpack(options);
}

export default sasy;
