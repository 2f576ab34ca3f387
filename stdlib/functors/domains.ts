import { getDomain } from "tldts";
import { urlHost } from "./hosts.ts";

function authorityOf(text: string): string {
  const scheme = text.indexOf("://");
  const [quoted = ""] = text.slice(scheme < 0 ? 0 : scheme + 3).split(/[ \t-\r/?#]/, 1);
  const authority = quoted.replace(/["']/g, "");
  // Shell punctuation ends the host only where what follows could not be more of a host.
  const lastPart = Math.max(authority.lastIndexOf("."), authority.lastIndexOf("@")) + 1;
  const tail = authority.slice(lastPart).search(/[|;&),>]/);
  return tail < 0 ? authority : authority.slice(0, lastPart + tail);
}

/** The domain that somebody registered (eTLD+1) of the first URL in `text`, or "" if it is not plain. */
export function registrableDomain(text: string): string {
  const authority = authorityOf(text);
  if (/[\\$]/.test(authority)) return "";
  const host = urlHost(authority);
  if (!/^[a-z\d._-]+$/.test(host) || `.${host}.`.includes("..")) return "";
  return getDomain(host, { allowPrivateDomains: true, extractHostname: false }) ?? "";
}
