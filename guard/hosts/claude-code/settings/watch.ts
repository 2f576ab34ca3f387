// Notices changes to the settings, during a conversation, that would switch the guard off or answer in the
// user's place. What held when the conversation began is the user's own choice.
import { digestOf } from "../../../core/digest.ts";
import type { Setting } from "../../../core/graph/builder.ts";
import type { Ledger } from "../../../core/graph/ledger.ts";
import { type JsonObject, listOf } from "../../../core/json.ts";
import { type Handler, handlersIn, isOurs } from "../../../core/settings/hook-file.ts";
import { ownSettingsFiles, readSettings } from "./scopes.ts";

function settingsIn(file: string): JsonObject {
  try {
    return readSettings(file);
  } catch {
    // The host takes no hooks from a broken file either.
    return {};
  }
}

function isGuarded(file: string): boolean {
  return handlersIn(settingsIn(file)).some(
    (handler) => isOurs(handler) && handler.event === "PreToolUse" && !handler.matcher,
  );
}

function mayAnswer(handler: Handler): boolean {
  if (isOurs(handler) || !["PreToolUse", "PermissionRequest"].includes(handler.event)) return false;
  const matcher = String(handler.matcher ?? "");
  // Anything but a plain list of names is a pattern, and may match.
  return !/^[\w|]+$/.test(matcher) || matcher.split("|").includes("AskUserQuestion");
}

function answerersIn(setting: Setting): string[] {
  return ownSettingsFiles(setting)
    .flatMap((file) => handlersIn(settingsIn(file)).filter(mayAnswer))
    .map(({ event, matcher, hook }) => digestOf([event, matcher, hook]));
}

export function noteSettings(ledger: Ledger, setting: Setting): void {
  const details = { guarded: ownSettingsFiles(setting).filter(isGuarded), answerers: answerersIn(setting) };
  ledger.add("settings", { role: "system" }, [], details);
}

/** Whether a hook that could answer a question has appeared, now or earlier in the conversation. */
export function hasNewAnswerer(ledger: Ledger, setting: Setting): boolean {
  const noted = ledger.find("settings")?.details ?? {};
  if (noted.hasNewAnswerer) return true;
  if (answerersIn(setting).every((digest) => listOf(noted.answerers).includes(digest))) return false;
  ledger.add("settings", { role: "system" }, [], { ...noted, hasNewAnswerer: true });
  return true;
}

/** How the settings as they now stand would switch the guard off, if they would. */
export function switchOffIn(ledger: Ledger, setting: Setting): string | undefined {
  const disabling = ownSettingsFiles(setting).find((file) => settingsIn(file).disableAllHooks === true);
  if (disabling !== undefined) return `${disabling} sets disableAllHooks`;
  const guarded = listOf(ledger.find("settings")?.details.guarded).map(String);
  return guarded.length > 0 && !guarded.some(isGuarded)
    ? `${guarded[0]} no longer holds its hooks`
    : undefined;
}
