// Read from the namespace, since a named import that a version lacks would fail before the version is checked.
import * as agents from "@openai/agents";
import { requireVersions } from "../core/versions.ts";

requireVersions("sasy/openai-agents", "@openai/agents");

export const {
  getCurrentSpan,
  getCurrentTrace,
  MCPServerSSE,
  MCPServerStdio,
  MCPServerStreamableHttp,
  NoopSpan,
  NoopTrace,
  RunContext,
  ToolTimeoutError,
  tool,
  withTraceContext,
} = agents;
