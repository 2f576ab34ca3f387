import { resolve } from "node:path";
import type { ToolCall } from "../../../runtime/index.ts";
import type { Folders } from "../functors/toolset.ts";
import { type JsonObject, objectOf, parseJson, stringOf } from "../json.ts";
import { expandHome, realPath, repositoryOf } from "../paths.ts";
import type { Entry } from "./ledger.ts";

export interface HostCall {
  /** The tool-use ID. */
  readonly id: string;
  readonly tool: string;
  readonly args: JsonObject;
}

/** The file or folder that a tool is pointed at, made absolute. */
function pathIn(args: JsonObject, { cwd, home }: Folders): string | undefined {
  const path = stringOf(args.file_path) ?? stringOf(args.notebook_path) ?? stringOf(args.path);
  return path === undefined ? undefined : resolve(cwd, expandHome(path, home));
}

/** The `MessageMetadata` of a call, its start and its output. */
export function detailsOf(args: JsonObject, place: Folders): JsonObject {
  const named = pathIn(args, place);
  const path = named && realPath(named);
  const cwd = realPath(place.cwd);
  return { cwd, home: place.home, path, repository: repositoryOf(path ?? cwd) };
}

export function detailsIn({ details: { cwd, home, path, repository } }: Entry): JsonObject {
  return { cwd, home, path, repository };
}

/** The call that a message makes, starts or answers. */
export function callIn({ content }: Entry): (ToolCall & { readonly args: JsonObject }) | undefined {
  const call = content.toolCalls?.[0] ?? content.startOf ?? content.resultOf ?? content.failureOf;
  return (
    call && {
      tool: call.tool,
      args: objectOf(typeof call.args === "string" ? parseJson(call.args) : call.args),
    }
  );
}

/** The tool-use ID of the call that a message belongs to. */
export function callIdOf({ name }: Entry): string | undefined {
  return /^(?:call|check|start|launch|result|shown):(.*)$/s.exec(name)?.[1];
}
