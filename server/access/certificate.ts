// The SDK cannot turn TLS off, not even on loopback.
import { createPrivateKey, createPublicKey, generateKeyPairSync, X509Certificate } from "node:crypto";
import { isIP } from "node:net";
import { hostname } from "node:os";
import { join, resolve } from "node:path";
import { InputError } from "../../frame/errors.ts";
import { readUtf8, writeAtomically } from "../../frame/files.ts";
import { readOrCreate } from "./state-folder.ts";

export interface Certificate {
  readonly path: string;
  readonly chain: string;
  readonly key: string;
  /** The name under which a client finds the server and accepts the certificate. */
  readonly host: string;
}

const loopbackNames = ["localhost", "127.0.0.1", "::1"];
const day = 86_400_000;

function isEveryAddress(host: string): boolean {
  return host === "0.0.0.0" || host === "::";
}

function covers(certificate: X509Certificate, name: string): boolean {
  return (isIP(name) ? certificate.checkIP(name) : certificate.checkHost(name)) !== undefined;
}

function parsed<Value>(file: string, what: string, parse: () => Value): Value {
  try {
    return parse();
  } catch {
    throw new InputError(`this is not ${what} in PEM format`, { file });
  }
}

function certificateIn(file: string, chain: string): X509Certificate {
  return parsed(file, "a certificate", () => new X509Certificate(chain));
}

export function readCertificate(certFile: string, keyFile: string, host: string): Certificate {
  const [chain, key] = [readUtf8(certFile), readUtf8(keyFile)];
  const certificate = certificateIn(certFile, chain);
  const privateKey = parsed(keyFile, "an unencrypted private key", () => createPrivateKey(key));
  if (!certificate.checkPrivateKey(privateKey)) {
    throw new InputError(`this is not the key of the certificate in ${certFile}`, { file: keyFile });
  }
  const isLocal = isEveryAddress(host) || loopbackNames.includes(host);
  const names = isLocal ? [host, "localhost", hostname()] : [host];
  return {
    path: resolve(certFile),
    chain,
    key,
    host: names.find((name) => covers(certificate, name)) ?? host,
  };
}

/** Made on first use, and again when it lacks the host's name or is about to expire. */
export async function ownCertificate(folder: string, host: string): Promise<Certificate> {
  const [certFile, keyFile] = [join(folder, "certificate.pem"), join(folder, "private-key.pem")];
  const names = [...new Set([...loopbackNames, isEveryAddress(host) ? hostname() : host])];
  const key = await readOrCreate(keyFile, newKey);
  const certificate = certificateIn(certFile, await readOrCreate(certFile, () => issue(key, names)));
  const isFresh = Date.parse(certificate.validTo) > Date.now() + 30 * day;
  if (!isFresh || !names.every((name) => covers(certificate, name))) {
    writeAtomically(certFile, await issue(key, names));
  }
  return readCertificate(certFile, keyFile, host);
}

function newKey(): string {
  const { privateKey } = generateKeyPairSync("ec", { namedCurve: "P-256" });
  return privateKey.export({ type: "pkcs8", format: "pem" }).toString();
}

async function issue(privateKey: string, names: readonly string[]): Promise<string> {
  const { generate } = await import("selfsigned");
  const publicKey = createPublicKey(privateKey).export({ type: "spki", format: "pem" }).toString();
  const { cert } = await generate([{ name: "commonName", value: "sasy serve" }], {
    keyType: "ec",
    algorithm: "sha256",
    keyPair: { privateKey, publicKey },
    // A client's clock may be behind.
    notBeforeDate: new Date(Date.now() - day),
    notAfterDate: new Date(Date.now() + 3_650 * day),
    extensions: [
      { name: "basicConstraints", cA: false },
      { name: "extKeyUsage", serverAuth: true },
      {
        name: "subjectAltName",
        altNames: names.map((name) => (isIP(name) ? { type: 7, ip: name } : { type: 2, value: name })),
      },
    ],
  });
  return cert;
}
