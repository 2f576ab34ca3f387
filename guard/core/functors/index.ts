import { TextCache } from "../../../stdlib/text/cache.ts";
import { objectOf, parseJson } from "../json.ts";
import type { Act } from "./effect.ts";
import { hidesText } from "./marks.ts";
import { reveals, scanOutcome, showsFailedPush, showsSecret } from "./outputs.ts";
import { isStrictlyInside, isWithin, mayMatchAny, mayOverlap } from "./paths.ts";
import { spells } from "./spelling.ts";
import { actsOf } from "./tools.ts";
import type { Toolset } from "./toolset.ts";

/** The implementations of the `.functor`s that stdlib/guard/effects.dl declares. */
export function functorsFor(toolsets: readonly Toolset[]) {
  /** By arguments, then by tool and place: rules ask for a call's acts one at a time. */
  const calls = new TextCache(() => new Map<string, readonly Act[]>(), {
    entries: 512,
    characters: 4_000_000,
  });

  function acts(tool: string, args: string, cwd: string, home: string): readonly Act[] {
    const known = calls.get(args);
    const key = `${tool}\0${cwd}\0${home}`;
    const found =
      known.get(key) ??
      actsOf(tool, objectOf(parseJson(args)), { cwd: cwd || "/", home: home || "/~", toolsets });
    known.set(key, found);
    return found;
  }

  return {
    guard_act_count: (tool: string, args: string, cwd: string, home: string): number =>
      acts(tool, args, cwd, home).length,
    guard_act: (tool: string, args: string, cwd: string, home: string, index: number): Act =>
      acts(tool, args, cwd, home)[index] ?? [0, ["Unreadable"]],
    guard_path_matches: (path: string, patterns: string): number => Number(mayMatchAny(path, patterns)),
    guard_path_within: (path: string, folder: string): number => Number(isWithin(path, folder)),
    guard_folder_count: (path: string): number => (path === "/" ? 1 : path.split("/").length),
    guard_folder: (path: string, index: number): string => path.split("/", index + 1).join("/") || "/",
    guard_path_inside: (path: string, folder: string): number => Number(isStrictlyInside(path, folder)),
    guard_path_overlaps: (path: string, folder: string): number => Number(mayOverlap(path, folder)),
    guard_spells: (args: string, pattern: string): number => Number(spells(args, pattern)),
    guard_reveals: (how: string, command: string, output: string): number =>
      Number(reveals(how, command, output)),
    guard_push_failed: (output: string): number => Number(showsFailedPush(output)),
    guard_hides_text: (text: string): number => Number(hidesText(text)),
    guard_scan_outcome: scanOutcome,
    guard_shows_secret: (output: string): number => Number(showsSecret(output)),
  };
}
