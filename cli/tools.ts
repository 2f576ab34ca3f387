import { z } from "zod";
import type { Program } from "../compiler/core/program.ts";
import type { Diagnostic } from "../compiler/diagnostics/diagnostic.ts";
import { checkAgainstTools, type Tool } from "../compiler/tools/check.ts";
import { InputError } from "../frame/errors.ts";
import { readUtf8 } from "../frame/files.ts";
import { parseJson } from "./json.ts";

const toolList = z.array(z.object({ name: z.string(), inputSchema: z.looseObject({}) }));

/** Reads an MCP `tools/list` result, the whole response around it, or only its list. */
export function readTools(file: string): Tool[] {
  const value = Object(parseJson(readUtf8(file).replace(/^\uFEFF/, ""), file));
  const result = Object(value.result ?? value);
  const { data: tools, error } = toolList.safeParse(result.tools ?? result);
  if (tools === undefined) {
    const [index, key = "name"] = error.issues[0]?.path ?? [];
    const cause =
      index === undefined
        ? "it has no `tools` list"
        : `tool ${Number(index) + 1} has no valid \`${String(key)}\``;
    throw new InputError(`not an MCP tools/list result: ${cause}`, { file });
  }
  if (result.nextCursor) {
    throw new InputError("this is one page of a longer list; join the pages' `tools` and drop `nextCursor`", {
      file,
    });
  }
  return tools;
}

export function toolsInspector(file: string): (program: Program) => Diagnostic[] {
  const tools = readTools(file);
  return (program) => checkAgainstTools(program, tools);
}
