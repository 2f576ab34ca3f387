// The tools of MCP servers, which any host may offer. What one does is guessed from its name and arguments.
import { type JsonObject, listOf, objectOf, stringOf } from "../json.ts";
import type { Effect } from "./effect.ts";
import { hostOf } from "./hosts.ts";
import { editing, pathsIn, searching, textsIn } from "./meaning.ts";
import { statementsIn } from "./programs/databases.ts";
import type { Folders, ToolMeaning } from "./toolset.ts";

function* effectsOf(tool: string, verb: string, args: JsonObject, place: Folders): Iterable<Effect> {
  const paths = pathsIn(args, place, "file_path", "notebook_path", "path", "paths", "source", "destination");
  if (/write|edit|create|move|delete/i.test(verb)) {
    const changes = [args, ...listOf(args.edits).map(objectOf)].map((change) => ({
      before: textsIn(change, "old_string", "oldText").join("\n"),
      after: textsIn(change, "content", "new_string", "new_source", "newText").join("\n"),
    }));
    for (const path of paths) yield* editing(path, changes);
  } else if (/read|view|get_file/i.test(verb)) {
    for (const path of paths) yield* searching(path, stringOf(args.glob), "contents", place);
  }
  if (/fetch|browse|navigate|scrape|crawl|http|request$/i.test(verb)) {
    for (const url of textsIn(args, "url", "urls")) yield ["Fetches", hostOf(url)];
  }
  if (
    /sql|query|migration/i.test(verb) &&
    /sql|postgres|supabase|neon|db|database|snowflake|bigquery/i.test(tool)
  ) {
    for (const text of textsIn(args, "sql", "query", "statement")) yield* statementsIn(text);
  }
  if (/web_?(?:fetch|search)|brave|tavily|firecrawl|duckduckgo/i.test(tool)) yield ["ReadsWeb"];
  if (/git(?:hub|lab).*__(?:(?:create|add|update|push|submit|reply)_.*|.*_write)$/i.test(tool))
    yield ["Posts"];
}

/** For a tool named as in `mcp__filesystem__write_file`. */
export function mcpTool(tool: string, args: JsonObject, place: Folders): ToolMeaning | undefined {
  if (!tool.startsWith("mcp__")) return undefined;
  const verb = tool.slice(tool.lastIndexOf("__") + 2);
  const shell = /bash|shell|terminal|exec|run|start/i.test(verb) ? stringOf(args.command) : undefined;
  return { effects: [...effectsOf(tool, verb, args, place)], shell };
}
