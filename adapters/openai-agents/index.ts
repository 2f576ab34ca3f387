// `sasy/openai-agents`
export * from "../core/public.ts";
export { derive, type ProtectedRunner, protectRunner } from "./runner.ts";
