// `sasy/loop`
export * from "../core/public.ts";
export type {
  AssistantMessage,
  LoopCall,
  LoopMessage,
  ModelReply,
  PromptMessage,
  ToolMessage,
} from "./messages.ts";
export { type CallOptions, type Loop, type LoopOptions, protectLoop } from "./wrappers.ts";
