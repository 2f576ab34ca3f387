import { textIn } from "../../../core/graph/text.ts";
import { type JsonObject, listOf, objectOf, stringOf } from "../../../core/json.ts";

/** Something that the host put before the model, outside any tool call. */
export type Attached =
  | { readonly kind: "file" | "instructions"; readonly path: string; readonly text: string }
  | { readonly kind: "prompt" | "note"; readonly text: string };

/** Copies, kept for the host's own use, of what other records hold. */
const unshown = ["prompt_snapshot", "hook_success"];

function instructions(path: unknown, content: unknown): Attached {
  return { kind: "instructions", path: stringOf(path) ?? "", text: textIn(content) };
}

export function attachedIn(record: JsonObject): Attached[] {
  const attachment = objectOf(record.attachment);
  const { type, content, filename, snippet } = attachment;
  switch (type) {
    case "file":
    case "edited_text_file": {
      const shown = snippet ?? objectOf(objectOf(content).file).content ?? content;
      return [{ kind: "file", path: stringOf(filename) ?? "", text: textIn(shown) }];
    }
    case "nested_memory":
      return [instructions(attachment.path, objectOf(content).content ?? content)];
    case "instructions":
      return listOf(attachment.files)
        .map(objectOf)
        .map((file) => instructions(file.path, file.content));
    case "queued_command":
      return [{ kind: "prompt", text: textIn(attachment.prompt ?? attachment) }];
    default: {
      const text = textIn(record.rendered ?? (unshown.includes(String(type)) ? "" : attachment));
      return text === "" ? [] : [{ kind: "note", text }];
    }
  }
}
