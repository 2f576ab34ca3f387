// What Claude Code's reports of an output mean.
import type { Output } from "../../core/graph/outputs.ts";
import { textIn } from "../../core/graph/text.ts";
import { isObject, type JsonObject, objectOf, stringOf } from "../../core/json.ts";

/** Fields of a tool's structured output that repeat its input or the file, and that the model is not shown. */
const notShown = new Map<string, readonly string[]>([
  ["Write", ["content", "originalFile", "structuredPatch", "gitDiff"]],
  ["Edit", ["oldString", "newString", "originalFile", "structuredPatch", "gitDiff"]],
  ["MultiEdit", ["edits", "originalFileContents", "structuredPatch"]],
  ["NotebookEdit", ["original_file", "updated_file"]],
]);

/** How the host words a call that it did not run. A failed command's output starts with its exit code. */
const refusal =
  /^(Error: )?(<tool_use_error>|The user doesn't want to|Permission (to use|for this)|Claude requested permissions|PreToolUse:)/;

/** The text of a post-tool hook's `tool_response`. */
export function textOfResponse(tool: string, response: unknown): string {
  if (!isObject(response) || tool.startsWith("mcp__")) return textIn(response);
  if (typeof response.stdout === "string") return textIn([response.stdout, response.stderr]);
  if (tool === "Read" && "content" in objectOf(response.file)) return textIn(objectOf(response.file).content);
  if ("agentId" in response) return textIn(response.content);
  const hidden = notShown.get(tool) ?? [];
  return textIn(Object.entries(response).flatMap(([key, field]) => (hidden.includes(key) ? [] : [field])));
}

/** `response` is the structured output, where the reporter has it. */
export function outputOf(
  text: string,
  outcome: Output["outcome"],
  response: JsonObject,
): Omit<Output, "callId"> {
  const isRefusal = (outcome === "error" || outcome === "unsure") && refusal.test(text);
  const announced =
    "status" in response ? undefined : /^Async agent launched.*?agentId: ([\w-]+)/s.exec(text)?.[1];
  return {
    text,
    outcome: isRefusal ? "refused" : outcome,
    agent: announced ?? stringOf(response.agentId),
    isLaunch: outcome !== "failed" && (response.status === "async_launched" || announced !== undefined),
  };
}
