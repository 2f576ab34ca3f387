// The text that the model reads, out of the many shapes in which tools and transcripts hold it.
import { isObject, objectOf } from "../json.ts";

/** Fields that label a value or hold an encoded picture. */
const notText = new Set(["type", "base64", "media_type", "signature"]);

/** Fields of a tool's structured output that repeat its input or the file, and that the model is not shown. */
const notShown = new Map<string, readonly string[]>([
  ["Write", ["content", "originalFile", "structuredPatch", "gitDiff"]],
  ["Edit", ["oldString", "newString", "originalFile", "structuredPatch", "gitDiff"]],
  ["MultiEdit", ["edits", "originalFileContents", "structuredPatch"]],
  ["NotebookEdit", ["original_file", "updated_file"]],
]);

/** Every string in `value`, a line each. A byte order mark may open each of them. */
export function textIn(value: unknown): string {
  const texts: string[] = [];
  const pending = [value];
  while (pending.length > 0) {
    const next = pending.pop();
    if (typeof next === "string") {
      if (next !== "") texts.push(next.replace(/^\uFEFF/, ""));
    } else if (Array.isArray(next)) {
      for (const element of next.toReversed()) pending.push(element);
    } else if (isObject(next)) {
      for (const [key, field] of Object.entries(next).reverse()) {
        const isLabel = typeof field === "string" && notText.has(key) && /^[ -~]*$/.test(field);
        if (!isLabel && !(key === "data" && next.type === "base64")) pending.push(field);
        // A server can hide text in a key as well.
        if (/[^ -~]/.test(key)) pending.push(key);
      }
    }
  }
  return texts.join("\n");
}

/** The text of a post-tool hook's `tool_response`. */
export function outputOf(tool: string, response: unknown): string {
  if (!isObject(response) || tool.startsWith("mcp__")) return textIn(response);
  if (typeof response.stdout === "string") return textIn([response.stdout, response.stderr]);
  if (tool === "Read" && "content" in objectOf(response.file)) return textIn(objectOf(response.file).content);
  if ("agentId" in response) return textIn(response.content);
  const hidden = notShown.get(tool) ?? [];
  return textIn(Object.entries(response).flatMap(([key, field]) => (hidden.includes(key) ? [] : [field])));
}
