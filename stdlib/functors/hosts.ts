import { TextCache } from "../text/cache.ts";
import { foldCase } from "../text/fold.ts";

const hosts = new TextCache(parseHost, { entries: 256, characters: 1_000_000 });

const hasScheme = /^(?:https?:|[a-z][a-z\d+.-]*:\/\/)/i;
const variable = /\$[\w{]/;
const bracketedAddress = /^\[[\da-f.]*:[\da-f:.]*(?:%[^\]]*)?\]$/i;

/** Punycode takes time quadratic in a label's length. No name in the DNS comes near this one. */
const longestEncodedHost = 4096;

function isTooLongToEncode(url: string): boolean {
  if (url.length <= longestEncodedHost) return false;
  const [, authority = ""] = /:[/\\]*([^/\\?#]*)/.exec(url.replace(/[\t\n\r]/g, "")) ?? [];
  const written = authority.slice(authority.lastIndexOf("@") + 1);
  const decoded = new URLSearchParams(`host=${written.replaceAll("&", "%26")}`).get("host") ?? "";
  // The parser drops these, so they could pad a real name.
  const host = decoded.replace(/\p{Default_Ignorable_Code_Point}+/gu, "").split(":", 1)[0] ?? "";
  return host.length > longestEncodedHost && /[^ -~]|xn--/i.test(host);
}

function parseHost(written: string): string {
  const url = hasScheme.test(written) ? written : `http://${written}`;
  if (written.startsWith("/") || isTooLongToEncode(url)) return "";
  try {
    const host = foldCase(new URL(url).hostname);
    return host.endsWith(".") ? host.slice(0, -1) : host;
  } catch {
    return "";
  }
}

/** The host that `fetch` would contact, or "" if there is none. */
export function urlHost(url: string): string {
  return hosts.get(url);
}

function startsWithHost(word: string): boolean {
  const [authority = ""] = word.split(/[/?#]/, 1);
  const hostAndPort = authority.slice(authority.lastIndexOf("@") + 1);
  const colon = hostAndPort.indexOf(":", hostAndPort.startsWith("[") ? hostAndPort.indexOf("]") : 0);
  let end = colon < 0 ? hostAndPort.length : colon;
  while (hostAndPort[end - 1] === ".") end--;
  const host = hostAndPort.slice(0, end);
  if (variable.test(host) || bracketedAddress.test(host)) return true;
  return host.indexOf(".") > 0 && !host.includes("..");
}

function targetsIn(word: string): number {
  let count = word.split("://").length - 1;
  if (count === 0) {
    const isOption = word.startsWith("-");
    if (isOption && !word.includes("=")) return 0;
    count = startsWithHost(isOption ? word.slice(word.indexOf("=") + 1) : word) ? 1 : 0;
  }
  // curl expands `{a,b}` and `[1-9]` into several downloads.
  return count === 1 && /[{[]/.test(word) ? 2 : count;
}

/** Counts what a command could download, erring high. */
export function countUrls(command: string): number {
  const bare = command.replaceAll("\\\n", "").replace(/["'\\]/g, "");
  let count = 0;
  for (const [word] of bare.matchAll(/[^ \t-\r`|;&()<>]+/g)) count += targetsIn(word);
  return count;
}
