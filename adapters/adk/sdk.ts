// Read from the namespace, since a named import that a version lacks would fail before the version is checked.
import * as adk from "@google/adk";
import { requireVersions } from "../core/versions.ts";

requireVersions("sasy/adk", "@google/adk");

export const {
  BasePlugin,
  PluginManager,
  ReadonlyContext,
  Runner,
  createEvent,
  createEventActions,
  getFunctionCalls,
  getFunctionResponses,
  isAgentTool,
  isBaseAgent,
  isCompactedEvent,
  isFunctionTool,
  isLlmAgent,
} = adk;
