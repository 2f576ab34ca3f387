// The guard's entries in a JSON file that lists hooks as `hooks.EVENT[].hooks[]`, as several hosts do.
import { existsSync } from "node:fs";
import { isDeepStrictEqual } from "node:util";
import { InputError } from "../../../frame/errors.ts";
import { isObject, type JsonObject, listOf, objectOf } from "../json.ts";
import { placedCommands } from "../shell.ts";
import { append, remove } from "./edit.ts";
import { parseSettings } from "./parse.ts";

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

/** `wanted` has the guard's hook for each event. `text` is plain JSON. */
export function withHookEntries(text: string, file: string, wanted: ReadonlyMap<string, JsonObject>): string {
  const ours = handlersIn(parseSettings(text, file)).filter(isOurs);
  const current = ours.filter(
    ({ event, matcher, hook }) => matcher === undefined && isDeepStrictEqual(hook, wanted.get(event)),
  );
  const complete = [...wanted.keys()].every((event) => current.some((handler) => handler.event === event));
  if (complete && ours.length === wanted.size) return text;

  let edited = withoutHooks(text, file);
  if (edited.trim() === "") edited += "{}\n";
  for (const event of wanted.keys()) {
    const group = { hooks: [wanted.get(event)] };
    const { hooks } = parseSettings(edited, file);
    if (hooks === undefined) edited = append(edited, [], { [event]: [group] }, "hooks");
    else if (!isObject(hooks)) throw new InputError("`hooks` must be an object", { file });
    else if (hooks[event] === undefined) edited = append(edited, ["hooks"], [group], event);
    else if (Array.isArray(hooks[event])) edited = append(edited, ["hooks", event], group);
    else throw new InputError(`\`hooks.${event}\` must be a list`, { file });
  }
  if (handlersIn(parseSettings(edited, file)).filter(isOurs).length !== wanted.size) {
    throw new InputError("a key appears twice, so the hooks would be ignored; merge the two", { file });
  }
  return edited;
}

/** An upgrade of Node, or a move of the package, leaves the hooks pointing at nothing. */
export function missingPrograms(ours: readonly Handler[]): string[] {
  const texts = new Set(ours.map(({ hook }) => String(hook.command)));
  const words = [...texts].flatMap((text) => {
    const [first] = placedCommands(text, { cwd: "/", home: "/", toolsets: [] });
    return first?.command.program ? [first.command.program.value, ...first.command.args.slice(0, 1)] : [];
  });
  return [...new Set(words)].filter((word) => word.startsWith("/") && !existsSync(word));
}
