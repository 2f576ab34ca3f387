// `sasy/ai`
export * from "../core/public.ts";
export { derive, type Protected, type ProtectOptions, protect } from "./protect.ts";
