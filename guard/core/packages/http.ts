import { unescape as percentDecoded } from "node:querystring";
import { type Dispatcher, EnvHttpProxyAgent, fetch } from "undici";
import type { z } from "zod";
import { ExpiringCache } from "../expiring.ts";
import type { Environment } from "../protocol.ts";
import type { Lookup, Server } from "./model.ts";

const requestMilliseconds = 8_000;

/** How many requests one install may have open at once. */
export const concurrency = 16;

class StatusError extends Error {
  constructor(server: string, status: number) {
    super(status === 404 ? `${server} does not know it` : `${server} answered with status ${status}`);
  }
}

export interface JsonRequest<Value> extends Server {
  /** Names the server in errors, since its URL may hold a password. */
  readonly server: string;
  readonly schema: z.ZodType<Value>;
  /** Makes it a POST. */
  readonly body?: unknown;
}

const dispatchers = new ExpiringCache<Dispatcher>(Number.POSITIVE_INFINITY, 8);

/** By the proxy settings of the call, not those that the daemon started with. */
function dispatcherFor(environment: Environment): Promise<Dispatcher> {
  const setting = (name: string): string => environment[name] || environment[name.toUpperCase()] || "";
  const [httpProxy, httpsProxy] = ["http_proxy", "https_proxy"].map((name) =>
    setting(name).replace(/^(?!\w+:\/\/|$)/, "http://"),
  );
  // Many proxies open tunnels only for HTTPS.
  const options = { httpProxy, httpsProxy, noProxy: setting("no_proxy"), proxyTunnel: false };
  return dispatchers.remember(JSON.stringify(options), async () => {
    try {
      return new EnvHttpProxyAgent(options);
    } catch {
      throw new Error("HTTPS_PROXY or HTTP_PROXY is not the URL of an HTTP proxy");
    }
  });
}

export function encodedLogin(userAndPassword: string): string {
  return Buffer.from(userAndPassword).toString("base64");
}

/** The user name and password of a URL, as a request carries them. */
export function loginIn(url: string): string | undefined {
  const { username, password } = URL.parse(url) ?? {};
  return username || password ? encodedLogin(percentDecoded(`${username}:${password}`)) : undefined;
}

/** The same text without the user names and passwords of its URLs. */
export function withoutLogins(text: string): string {
  return text.replace(/:\/\/[^\s/]*@/g, "://");
}

/** Whether `url` is `base` or lies under it, whoever logs in. */
export function isUnder(url: string, base: string): boolean {
  const [inner, outer] = [url, base].map((each) => URL.parse(withoutLogins(each))?.href.replace(/\/*$/, "/"));
  return inner !== undefined && outer !== undefined && inner.startsWith(outer);
}

export async function fetchJson<Value>(
  { server, url, schema, body, ...request }: JsonRequest<Value>,
  { environment, signal }: Lookup,
): Promise<Value> {
  const dispatcher = await dispatcherFor(environment);
  const login = loginIn(url);
  const authorization = login === undefined ? request.authorization : `Basic ${login}`;
  const slow = new AbortController();
  const timer = setTimeout(() => slow.abort(), requestMilliseconds);
  const stop = (): void => slow.abort();
  signal.addEventListener("abort", stop);
  try {
    signal.throwIfAborted();
    const response = await fetch(withoutLogins(url), {
      dispatcher,
      signal: slow.signal,
      headers: {
        accept: "application/json",
        ...(authorization !== undefined && { authorization }),
        ...(body !== undefined && { "content-type": "application/json" }),
      },
      ...(body !== undefined && { method: "POST", body: JSON.stringify(body) }),
    });
    const text = await response.text();
    if (!response.ok) throw new StatusError(server, response.status);
    return schema.parse(JSON.parse(text));
  } catch (error) {
    if (error instanceof StatusError) throw error;
    if (signal.aborted || slow.signal.aborted) throw new Error(`${server} did not answer in time`);
    throw new Error(
      error instanceof TypeError ? `${server} cannot be reached` : `${server} gave a malformed answer`,
    );
  } finally {
    clearTimeout(timer);
    signal.removeEventListener("abort", stop);
  }
}
