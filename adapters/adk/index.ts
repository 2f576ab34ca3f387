// `sasy/adk`
export * from "../core/public.ts";
export { type PluginOptions, sasyPlugin } from "./plugin.ts";
