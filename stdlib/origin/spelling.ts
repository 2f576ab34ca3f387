// One spelling for the ways in which people, tools and models write the same value.
import { foldCase } from "../text/fold.ts";
import { tokensOf } from "../text/mentions.ts";

const webLink = /^(?:https?:\/\/)?(?:www\.(?=[^./?#]+\.))?([^./?#@:]+\.[^/?#@]+)([/?#].*)?$/is;
const printedIban = /\b[A-Z]{2}\d\d(?: [A-Z\d]{4}){2,7}(?: (?=[A-Z]{0,2}\d)[A-Z\d]{1,3})?\b/g;
/** With a country code, or in North America's form. */
const printedPhone =
  /(?<![\w/=.@+-])(?:\+\d{1,3}(?:[ .-]\(?\d{1,8}\)?){1,5}|(?:\(\d{3}\) ?|\d{3}[.-])\d{3}[.-]\d{4})(?![\w@]|[.-]\w)/g;
/** These top-level domains are better known as the endings of files, whose names must not vouch for a link. */
const fileName = /\.(?:zip|mov|md|py)$/i;

function plainToken(token: string): string {
  const [, host, path = ""] = (token.includes(".") && webLink.exec(token)) || [];
  if (host === undefined) return foldCase(token);
  if (path.length <= 1 && token.includes("://") && fileName.test(host)) return `https://${foldCase(host)}`;
  // A path's case matters, as in a shortened link, and `@mentions` would ignore it.
  const cased = path.replace(/\/$/, "").replace(/[A-Z^]/g, (capital) => `^${capital.toLowerCase()}`);
  return foldCase(host) + cased;
}

/** In lower case with single spaces; links without `http(s)://`, `www.` or a last slash; IBANs and phones unspaced. */
export function plainly(written: string): string {
  const text = written
    .replace(/[^\S\ufeff]+/g, " ")
    .trim()
    .replace(printedIban, (iban) => iban.replaceAll(" ", ""))
    .replace(printedPhone, (phone) => phone.replace(/[ ().-]/g, ""));
  let end = 0;
  return tokensOf(text)
    .map(({ length }) => {
      end += length;
      return plainToken(text.slice(end - length, end));
    })
    .join("");
}

const escaped = /\\+(?:\r?\n[ \t]*\\?|u([\da-f]{4})|x([\da-f]{2})|([nrt])|)|''/gi;

/** Roughly undoes the escapes of JSON, YAML and Python. It serves to find a value, and never to trust one. */
export function unescaped(text: string): string {
  return text.replace(escaped, (found, long?: string, short?: string, space?: string) => {
    const code = long ?? short;
    if (code !== undefined) return String.fromCharCode(Number.parseInt(code, 16));
    return space !== undefined ? " " : found === "''" ? "'" : "";
  });
}

const address = /^[\w.+'-]+@([a-z\d.-]+)$/i;
const namedAddress = /^([^<>]*)<([^<>]*)>$/;
/** A name goes unchecked, so it must not be able to pass for an address, a link, an account or a number. */
const notInName = /[^\p{L}\p{M} .'’-]|\.(?! |$)/u;

function addressIn(part: string): string {
  const [, name, inner] = namedAddress.exec(part) ?? [];
  if (name === undefined || inner === undefined) return part.replace(/^mailto:/i, "");
  return notInName.test(name) ? part : inner;
}

/** The addresses of a text that is wholly a list such as `Ana <ana@x.com>, bo@x.com`, or else the text. */
export function splitAddresses(text: string): string[] {
  if (!text.includes("@")) return [text];
  const addresses = text
    .replace(/"([^"<>]*)"(?= ?<)/g, (_, name: string) => name.replaceAll(",", " "))
    .split(/[,;]/)
    .map((part) => addressIn(part.trim()))
    .filter((part) => part !== "");
  return addresses.every((each) => address.test(each)) ? addresses : [text];
}

/** Nothing in it leaves a doubt about the host: no user name, backslash, space or letter beyond ASCII. */
const plainLink = /^(?:https?:\/\/)?([a-z\d.-]+)(?::\d+)?(?:[/?#]\S*)?$/i;
/** A link within a link: a client may read two, and a server may redirect to the second. */
const innerLink = /(?::|%3a|=)(?:\/|%2f){2}/i;
const longestHost = 253;

/** The host of an address or a link, and each domain that it lies in. */
export function domainsOf(value: string): string[] {
  const [, host] = address.exec(value) ?? plainLink.exec(value) ?? [];
  if (host === undefined || host.length > longestHost) return [];
  if (innerLink.test(value.slice("https:".length))) return [];
  const labels = foldCase(host).split(".");
  return labels.map((_, first) => labels.slice(first).join("."));
}
