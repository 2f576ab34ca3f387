// Puts the server's parts together.
import { isIPv6 } from "node:net";
import type { Writable } from "node:stream";
import { causeOf, InputError } from "../frame/errors.ts";
import { warn } from "../frame/output.ts";
import { ownCertificate, readCertificate } from "./access/certificate.ts";
import { ownKey, readKeys } from "./access/keys.ts";
import { prepareStateFolder } from "./access/state-folder.ts";
import { DecisionLog } from "./checks/decision-log.ts";
import { Pacer } from "./checks/pacer.ts";
import { Questions } from "./checks/questions.ts";
import { handlersOf } from "./handlers.ts";
import { Listener } from "./listener.ts";
import { Defaults } from "./policies/defaults.ts";
import { type FindFunctor, Policies } from "./policies/policies.ts";
import { Conversations } from "./sessions/conversations.ts";
import { openStorage, type StorageOptions } from "./storage/storage.ts";

export interface ServerOptions extends StorageOptions {
  readonly host: string;
  /** The first that is free is taken. */
  readonly ports: readonly number[];
  readonly policy?: string | undefined;
  readonly keys?: string | undefined;
  readonly cert?: string | undefined;
  readonly key?: string | undefined;
  readonly limitMilliseconds: number;
  readonly findFunctor: FindFunctor;
  readonly decisions: Writable;
}

export interface Connection {
  readonly url: string;
  /** Null where the keys are the operator's. */
  readonly apiKey: string | null;
  readonly caPath: string;
}

export interface RunningServer {
  readonly connection: Connection;
  stop(): Promise<void>;
}

/** Returns nothing if the operator's policy has errors, which it has then printed. */
export async function startServer(options: ServerOptions): Promise<RunningServer | undefined> {
  const { state, host, cert, key, limitMilliseconds } = options;
  const given = {
    keys: options.keys === undefined ? undefined : readKeys(options.keys),
    certificate: cert === undefined || key === undefined ? undefined : readCertificate(cert, key, host),
  };
  if (!given.keys || !given.certificate || options.database === undefined) prepareStateFolder(state);
  const storage = await openStorage(options);
  const policies = new Policies(storage.records, options.findFunctor);
  const { keys, apiKey } = given.keys ? { keys: given.keys, apiKey: null } : await ownKey(state);
  const certificate = given.certificate ?? (await ownCertificate(state, host));
  if (options.policy !== undefined) {
    const { hosted, report } = await policies.loadOperatorPolicy(options.policy);
    if (report !== "") warn(report);
    if (!hosted) return undefined;
  }

  const defaults = new Defaults(storage.records, policies.operatorPolicy);
  // The runtime's own limit comes first, since the session stays in memory after that one.
  const conversations = new Conversations({
    storage,
    policies,
    defaults,
    checkMilliseconds: limitMilliseconds / 2,
  });
  const decisionLog = new DecisionLog(options.decisions);
  const questions = new Questions(storage.records);
  const pacer = new Pacer(limitMilliseconds, !given.keys || policies.operatorPolicy !== undefined);
  const handlers = handlersOf({ policies, defaults, conversations, decisionLog, questions, pacer });
  const listener = new Listener({ handlers, keys, certificate, limitMilliseconds });
  const port = await listenOnFirstFree(listener, host, options.ports);
  return {
    connection: { url: addressOf(certificate.host, port), apiKey, caPath: certificate.path },
    async stop() {
      await listener.drain();
      await conversations.close();
      decisionLog.flush();
      await storage.close();
    },
  };
}

function addressOf(host: string, port: number): string {
  return `${isIPv6(host) ? `[${host}]` : host}:${port}`;
}

async function listenOnFirstFree(
  listener: Listener,
  host: string,
  [port = 0, ...others]: readonly number[],
): Promise<number> {
  const address = addressOf(host, port);
  try {
    return await listener.listen(address);
  } catch (error) {
    const isTaken = causeOf(error).includes("EADDRINUSE");
    if (isTaken && others.length > 0) return listenOnFirstFree(listener, host, others);
    const cause = isTaken ? "the port is in use; choose another with --port" : causeOf(error);
    throw new InputError(`cannot listen on ${address}: ${cause}`);
  }
}
