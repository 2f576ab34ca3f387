// The restricted build of the reference engine, which PyPI's sasy-guard carries as sasy_guard/_bins/sasy.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { connect } from "node:net";
import { networkInterfaces } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

export interface Reference {
  /** What the SDK needs to reach it. This build takes client certificates, and no API keys. */
  readonly variables: Readonly<Record<string, string>>;
  stop(): Promise<unknown>;
}

/** Its default, which is free in a network namespace of one's own. */
const port = 10_089;

export function requireOnlyLoopback(): void {
  if (
    Object.values(networkInterfaces()).every((addresses = []) => addresses.every(({ internal }) => internal))
  )
    return;
  throw new Error(
    "--reference runs another's program, so it needs a network namespace that has only loopback",
  );
}

export async function startReference(program: string, home: string): Promise<Reference> {
  const options = {
    cwd: home,
    env: { HOME: home, TMPDIR: home, PATH: "/usr/bin:/bin" },
    stdio: "ignore",
  } as const;
  const tls = (name: string): string => join(home, "tls", name);
  execFileSync(program, ["guard-tls", "--output-dir", tls(""), "--entity", "client"], options);
  execFileSync(program, ["local-init", "local"], options);
  const settings = {
    "auth-provider": tls("auth-provider.json"),
    "auth-config": join("local", "auth_config.yaml"),
    "tls-cert": tls("server.pem"),
    "tls-key": tls("server-key.pem"),
    "tls-ca": tls("ca.pem"),
  };
  const child = spawn(
    program,
    ["serve", ...Object.entries(settings).map(([name, value]) => `--${name}=${value}`)],
    options,
  );
  const closed = once(child, "close");
  while (!(await isListening())) {
    if (child.exitCode !== null) throw new Error(`the reference engine ended with status ${child.exitCode}`);
    await sleep(100);
  }
  return {
    variables: {
      SASY_URL: `127.0.0.1:${port}`,
      TLS_CA_PATH: tls("ca.pem"),
      TLS_CERT_PATH: tls("client.pem"),
      TLS_KEY_PATH: tls("client-key.pem"),
    },
    stop() {
      child.kill();
      return closed;
    },
  };
}

function isListening(): Promise<boolean> {
  const socket = connect(port, "127.0.0.1");
  return once(socket, "connect")
    .then(
      () => true,
      () => false,
    )
    .finally(() => socket.destroy());
}
