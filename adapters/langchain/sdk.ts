// Read from the namespaces, since a named import that a version lacks would fail before the version is checked.
import * as schemas from "@langchain/core/utils/types";
import * as langgraph from "@langchain/langgraph";
import type * as langchain from "langchain";
import { requireVersions } from "../core/versions.ts";

requireVersions("sasy/langchain", "langchain", "@langchain/core", "@langchain/langgraph");

export const { interopParseAsync, isInteropZodSchema } = schemas;
export const { interrupt, isCommand, isGraphBubbleUp, MessagesValue, ReducedValue, StateSchema } = langgraph;

/** LangChain's own only adds this brand. Version 0.3 has no entry point to import it from. */
export const createMiddleware = ((hooks: { readonly name: string }) => ({
  [Symbol.for("AgentMiddleware")]: true,
  ...hooks,
})) as typeof langchain.createMiddleware;
