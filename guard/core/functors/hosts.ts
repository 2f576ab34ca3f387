import { urlHost } from "../../../stdlib/functors/hosts.ts";

/** The host of a URL or of `user@host:port`, or "" where only running the command would tell. */
export function hostOf(address: string): string {
  if (/^[\da-f]*:[\da-f]*:[\da-f:.]*$/i.test(address)) return urlHost(`[${address}]`);
  const [authority = ""] = address.replace(/^[a-z][\w+.-]*:\/\//i, "").split(/[/?#]/, 1);
  // Programs disagree on what a backslash or a second `@` means.
  if (/[\\\s]/.test(authority) || authority.split("@").length > 2) return "";
  const host = authority
    .slice(authority.indexOf("@") + 1)
    .replace(/:(?:\$\{?\w+\}?|\$?\{[\w:-]+\}|\d*)$/, "");
  return /[$`{}%*]/.test(host) ? "" : urlHost(host);
}
