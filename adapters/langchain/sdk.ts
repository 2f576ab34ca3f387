// Read from the namespaces, since a named import that a version lacks would fail before the version is checked.
import * as schemas from "@langchain/core/utils/types";
import * as langgraph from "@langchain/langgraph";
import * as langchain from "langchain";
import { requireVersions } from "../core/versions.ts";

requireVersions("sasy/langchain", "langchain", "@langchain/core", "@langchain/langgraph");

export const { interopParseAsync, isInteropZodSchema } = schemas;
export const { interrupt, isCommand, isGraphBubbleUp, MessagesValue, ReducedValue, StateSchema } = langgraph;
export const { createMiddleware } = langchain;
