// The guard's entries in a Claude Code settings file.
import { isDeepStrictEqual } from "node:util";
import { InputError } from "../../cli/errors.ts";
import { isObject, type JsonObject, listOf, objectOf } from "../json.ts";
import { program } from "../paths.ts";
import { deadlines, gateEvents } from "../protocol.ts";
import { append, remove } from "./edit.ts";
import { parseHostSettings, parseSettings } from "./parse.ts";

export const hookedEvents: readonly string[] = [
  ...gateEvents,
  "PostToolUse",
  "PostToolUseFailure",
  "PostToolBatch",
  "UserPromptSubmit",
  "InstructionsLoaded",
  "SubagentStart",
  "SubagentStop",
  "ConfigChange",
  "SessionStart",
  "SessionEnd",
];

export interface Handler {
  readonly event: string;
  readonly group: number;
  readonly place: number;
  readonly matcher: unknown;
  readonly hook: JsonObject;
}

export function handlersIn(settings: JsonObject): Handler[] {
  return Object.entries(objectOf(settings.hooks)).flatMap(([event, groups]) =>
    listOf(groups).flatMap((entry, group) => {
      const { matcher, hooks } = objectOf(entry);
      return listOf(hooks).map((hook, place) => ({ event, group, place, matcher, hook: objectOf(hook) }));
    }),
  );
}

/** Also true of a hook written by hand, or by an installation somewhere else. */
export function isOurs({ hook }: Handler): boolean {
  return /(^|[\s/'"])sasy-guard(\.cjs)?['"]? hook(\s|$)/.test([hook.command, ...listOf(hook.args)].join(" "));
}

function shellWord(word: string): string {
  return /^[\w@%+=:,./-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

export function hookFor(event: string, managed: string | undefined): JsonObject {
  const words = [process.execPath, program.client, "hook", ...(managed ? ["--managed", managed] : [])];
  const command = words.map(shellWord).join(" ");
  // `|| exit 2` blocks when Node or the guard is missing, also in a host too old to know `onFailure`.
  return gateEvents.includes(event)
    ? { type: "command", command: `${command} || exit 2`, timeout: deadlines.hostSeconds, onFailure: "block" }
    : { type: "command", command, timeout: deadlines.hostSeconds };
}

/** The settings without the guard's hooks, and without the lists that held nothing else. */
export function withoutHooks(text: string, file: string): string {
  const settings = parseSettings(text, file);
  const handler = handlersIn(settings).find(isOurs);
  if (!handler) return text;
  const events = objectOf(settings.hooks);
  const groups = listOf(events[handler.event]);
  let path = ["hooks", handler.event, handler.group, "hooks", handler.place];
  if (listOf(objectOf(groups[handler.group]).hooks).length === 1) {
    path = path.slice(0, groups.length > 1 ? 3 : Object.keys(events).length > 1 ? 2 : 1);
  }
  return withoutHooks(remove(text, path), file);
}

export function withHooks(text: string, file: string, managed: string | undefined): string {
  const ours = handlersIn(parseHostSettings(text, file)).filter(isOurs);
  const current = ours.filter(
    ({ event, matcher, hook }) => matcher === undefined && isDeepStrictEqual(hook, hookFor(event, managed)),
  );
  const complete = hookedEvents.every((event) => current.some((handler) => handler.event === event));
  if (complete && ours.length === hookedEvents.length) return text;

  let edited = withoutHooks(text, file);
  if (edited.trim() === "") edited += "{}\n";
  for (const event of hookedEvents) {
    const group = { hooks: [hookFor(event, managed)] };
    const { hooks } = parseSettings(edited, file);
    if (hooks === undefined) edited = append(edited, [], { [event]: [group] }, "hooks");
    else if (!isObject(hooks)) throw new InputError("`hooks` must be an object", { file });
    else if (hooks[event] === undefined) edited = append(edited, ["hooks"], [group], event);
    else if (Array.isArray(hooks[event])) edited = append(edited, ["hooks", event], group);
    else throw new InputError(`\`hooks.${event}\` must be a list`, { file });
  }
  if (handlersIn(parseSettings(edited, file)).filter(isOurs).length !== hookedEvents.length) {
    throw new InputError("a key appears twice, so the hooks would be ignored; merge the two", { file });
  }
  return edited;
}
