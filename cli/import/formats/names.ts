export const formatNames = [
  "openai-chat",
  "openai-responses",
  "anthropic",
  "ai-sdk",
  "langchain",
  "otel",
] as const;

export type FormatName = (typeof formatNames)[number];
