// What <sasy/origin.dl> reads of calls and results.
import { exactRoot, mayBeRounded, textOf } from "../json/fields.ts";
import { root } from "../json/lookup.ts";
import { textsWithin, valuesAt } from "../origin/paths.ts";
import { domainsOf, plainly, splitAddresses, unescaped } from "../origin/spelling.ts";
import { TextCache } from "../text/cache.ts";
import { foldCase } from "../text/fold.ts";
import { includes } from "../text/includes.ts";
import { shown } from "../text/shown.ts";
import { eachLink } from "./links.ts";
import { mentions } from "./mentions.ts";
import { yamlWithDigits } from "./yaml.ts";

const bounds = { entries: 1024, characters: 1_000_000 };
const keys = new TextCache(plainly, bounds);
const looseKeys = new TextCache((text) => plainly(unescaped(text)), bounds);

/** A shorter value, such as an ID, is part of many arguments by chance. */
const shortestEchoedPart = 6;

function parsed(json: string): unknown {
  return mayBeRounded(json) ? exactRoot(json) : root(json);
}

/** Arguments that are not JSON are one stray value. */
function argumentsAt(args: string, path: string): unknown[] {
  const document = parsed(args);
  return valuesAt(document === undefined ? args : document, path, true);
}

function resultAt(result: string, path: string): unknown[] {
  if (path === "" && !/^\s*(?:[[{"]|- )/.test(result)) return [result];
  const document = parsed(result);
  if (document !== undefined) return valuesAt(document, path, false);
  // Python prints a dictionary much as YAML does, but YAML ends a text at `\'`, and would read on as fields.
  if (/^\s*[[{]/.test(result) && result.includes("\\'")) return [];
  const json = yamlWithDigits(result);
  return typeof json === "string" ? valuesAt(parsed(json), path, false) : [];
}

function keysWithoutEchoes(values: readonly string[], args: string): string[] {
  if (values.length === 0) return [];
  const given = textsWithin(argumentsAt(args, ""), false).join(" ");
  const decoded = new URLSearchParams(`_=${given.replace(/[&+]/g, encodeURIComponent)}`).get("_");
  const sent = plainly(decoded === given ? given : `${given} ${decoded}`);
  const isEcho = (key: string): boolean => {
    if (key.length < shortestEchoedPart) return mentions(sent, key) === 1;
    return includes(sent.replaceAll("^", ""), key.replaceAll("^", ""));
  };
  return [...new Set(values.map(originKey))].filter((key) => key !== "" && !isEcho(key));
}

/** Each value that a guarded argument holds. */
export function originValues(args: string, path: string): string[] {
  return argumentsAt(args, path)
    .flatMap((value) => (typeof value === "object" ? valuesOfObject(value) : String(value)))
    .flatMap(splitAddresses)
    .filter((value) => value !== "");
}

/** Its names may be what matters, so it stands as a whole too, which nothing is likely to mention. */
function valuesOfObject(value: unknown): string[] {
  const whole = textOf(value);
  if (whole === "{}") return [];
  return [typeof whole === "string" ? whole : "{…}", ...textsWithin([value], false)];
}

/** Each link in a guarded text, or anywhere within a guarded object. */
export function originLinks(args: string, path: string): string[] {
  const links = eachLink(textsWithin(argumentsAt(args, path), true).join("\n"));
  return links.flatMap(splitAddresses);
}

/** The key of each value in a trusted field that the call did not itself supply. */
export function originFieldKeys(result: string, path: string, args: string): string[] {
  const values = resultAt(result, path).filter((value) => typeof value !== "object");
  return keysWithoutEchoes(values.map(String).flatMap(splitAddresses), args);
}

/** The key of each link in a field that the call did not itself supply. */
export function originLinkKeys(result: string, path: string, args: string): string[] {
  return keysWithoutEchoes(eachLink(textsWithin(resultAt(result, path), false).join("\n")), args);
}

/** The spelling in which values, and the texts that may mention them, are compared. */
export function originKey(text: string): string {
  return keys.get(text);
}

/** The same with escapes undone, to find a value in a result of any format. */
export function originLooseKey(text: string): string {
  return looseKeys.get(text);
}

export function originDomains(value: string): string[] {
  return domainsOf(value);
}

/** A known domain, however its author wrote it: `@Corp.com`, `*.corp.com` or `https://corp.com/`. */
export function originHost(domain: string): string {
  return foldCase(domain.trim().replace(/^(?:https?:\/\/|\*?[.@])|\/$/gi, ""));
}

export function originShown(value: string): string {
  return shown(value);
}
