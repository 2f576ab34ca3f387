// The programs that take URLs.
import { posix } from "node:path";
import type { Contact } from "../effect.ts";
import { hostOf } from "../hosts.ts";
import { type Invocation, Parsed, valued } from "../shell/invocation.ts";

export interface Transfer {
  /** "" for one that cannot be told. */
  readonly hosts: readonly string[];
  readonly sent?: readonly string[];
  readonly saved?: readonly string[];
  readonly sockets?: readonly string[];
  /** A probe sends nothing but an address that the command spells out. */
  readonly contact?: Contact | undefined;
}

const curlSyntax = valued(
  "AbcCdDeEFHKmoPQrtTuUwxXyYz",
  `aws-sigv4 cacert capath cert cert-type ciphers config connect-timeout connect-to continue-at cookie cookie-jar data
   data-ascii data-binary data-raw data-urlencode dns-servers doh-url dump-header expect100-timeout form form-string header
   interface json keepalive-time key key-type limit-rate mail-from mail-rcpt max-filesize max-redirs max-time netrc-file
   noproxy oauth2-bearer output output-dir parallel-max pass preproxy proto proto-default proto-redir proxy proxy-header
   proxy-user range rate referer request request-target resolve retry retry-delay retry-max-time socks4 socks4a socks5
   socks5-hostname speed-limit speed-time stderr time-cond tls-max trace trace-ascii unix-socket upload-file url url-query
   user user-agent variable write-out alt-svc create-file-mode crlfile curves etag-compare etag-save
   happy-eyeballs-timeout-ms hsts libcurl local-port pinnedpubkey pubkey tls13-ciphers`,
);
const wgetSyntax = valued(
  "aABDeiIloOPQRtTUwX",
  `accept append-output base body-data body-file ca-certificate config directory-prefix domains execute header input-file
   level limit-rate load-cookies max-redirect method output-document output-file password post-data post-file progress
   read-timeout referer reject save-cookies timeout tries user user-agent wait waitretry accept-regex bind-address ca-directory certificate compression connect-timeout cut-dirs
   dns-timeout exclude-directories http-password http-user include-directories prefer-family private-key quota reject-regex
   restrict-file-names retry-on-http-error secure-protocol`,
);

function hostsOf(urls: readonly string[]): string[] {
  return urls.filter((url) => !/^file:/i.test(url)).map(hostOf);
}

function remoteName(url: string): string {
  return posix.basename(url.split(/[?#]/, 1)[0] ?? "");
}

/** The options of curl and wget that add nothing to a request. */
const quietOption =
  /^(?:[sSfikmowvq46#OLI]|silent|show-error|fail.*|include|insecure|location|head|verbose|output.*|write-out|.*time(?:out)?|retry.*|compressed|quiet|spider|tries|no-.*|server-response)$/;

function contactOf({ options, operands }: Parsed): Contact | undefined {
  const isQuiet = options.every(({ name, value = "" }) => {
    if (name === "X" || name === "request") return /^(?:get|head)$/i.test(value);
    if (name === "H" || name === "header") return /^(?:accept|content-type): ?[\w/*+.-]+$/i.test(value);
    return quietOption.test(name) || (/^[Tt]$/.test(name) && /^\d+$/.test(value));
  });
  return isQuiet && !operands.some((url) => /[$`]/.test(url)) ? "probe" : undefined;
}

export function curl({ words }: Invocation): Transfer {
  const parsed = new Parsed(words, curlSyntax);
  const urls = [...parsed.operands, ...parsed.values("url")];
  const proxies = parsed.values(
    "x",
    "proxy",
    "preproxy",
    "socks4",
    "socks4a",
    "socks5",
    "socks5-hostname",
    "doh-url",
  );
  const pinned = [
    ...parsed.values("resolve").map((pin) => pin.split(":").slice(2).join(":")),
    ...parsed.values("connect-to").map((pin) => pin.split(":")[2] ?? ""),
  ];
  const sockets = parsed.values("unix-socket");
  const bodies = parsed.values(
    "d",
    "data",
    "data-ascii",
    "data-binary",
    "data-urlencode",
    "json",
    "F",
    "form",
    "H",
    "header",
  );
  const [folder = "."] = parsed.values("output-dir");
  const saved = [
    ...parsed.values("o", "output"),
    ...(parsed.has("O", "remote-name", "remote-name-all") ? urls.map(remoteName) : []),
  ];
  return {
    hosts: [
      ...(sockets.length > 0 ? [] : hostsOf([...urls, ...proxies.filter(Boolean), ...pinned])),
      ...(parsed.has("K", "config", "dns-servers", "expand-url") ? [""] : []),
    ],
    sent: [
      ...parsed.values("T", "upload-file"),
      ...bodies.flatMap((body) => /^(?:[\w.-]*=?[@<])([^;]+)/.exec(body)?.[1] ?? []),
      ...urls.flatMap((url) => /^file:\/\/(.*)/is.exec(url)?.[1] ?? []),
    ],
    saved: saved
      .filter((file) => file !== "-")
      .map((file) => (/^[/~$]/.test(file) ? file : `${folder}/${file}`)),
    sockets,
    contact: contactOf(parsed),
  };
}

export function wget({ words }: Invocation): Transfer {
  const parsed = new Parsed(words, wgetSyntax);
  const [folder = "."] = parsed.values("P", "directory-prefix");
  const named = parsed.values("O", "output-document");
  const isIndirect =
    parsed.has("i", "input-file", "config") ||
    parsed.values("e", "execute").some((line) => /proxy/i.test(line));
  return {
    hosts: [...hostsOf(parsed.operands), ...(isIndirect ? [""] : [])],
    contact: parsed.has("i") ? undefined : contactOf(parsed),
    sent: parsed.values("post-file", "body-file", "i", "input-file"),
    saved:
      named.length > 0 || parsed.has("spider")
        ? named.filter((file) => file !== "-")
        : parsed.operands.map((url) => `${folder}/${remoteName(url)}`),
  };
}

/** HTTPie and its like: a method, a URL in which `:3000` is on this machine, then the request's items. */
export function httpie({ words }: Invocation): Transfer {
  const parsed = new Parsed(
    words,
    valued("aAops", "auth auth-type output print style session timeout verify proxy"),
  );
  const [url, ...items] = parsed.operands.slice(/^[A-Z]+$/.test(parsed.operands[0] ?? "") ? 1 : 0);
  return {
    hosts: [
      ...(url === undefined ? [] : [hostOf(url.replace(/^:/, "localhost:"))]),
      ...(parsed.has("proxy") ? [""] : []),
    ],
    sent: items.flatMap((item) => /^[\w.-]*:?=?@(.+)/.exec(item)?.[1] ?? []),
    saved: parsed.values("o", "output"),
  };
}

/** For a program whose options are not listed here: whatever looks like an address. */
export function anyAddresses({ args }: Invocation): Transfer {
  if (args.length === 0 || args.every((arg) => /^(?:--?(?:version|help)|-[hVv])$/.test(arg)))
    return { hosts: [] };
  const after = (flag: RegExp): string[] => args.filter((_, at) => flag.test(args[at - 1] ?? ""));
  const urls = args.filter((arg) => /^[a-z]+:\/\/|^[\w.-]+:\d+(?:\/|$)|^localhost\b/i.test(arg));
  return {
    hosts: urls.length > 0 ? hostsOf(urls) : [""],
    sent: after(/^-InFile$/i),
    saved: after(/^-(?:o|OutFile)$/i),
  };
}
