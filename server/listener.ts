// The gRPC side: TLS, keys, decoding, statuses and draining.
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import * as grpc from "@grpc/grpc-js";
import { causeOf } from "../frame/errors.ts";
import type { Certificate } from "./access/certificate.ts";
import type { Keys } from "./access/keys.ts";
import type { Handler, Handlers } from "./handlers.ts";
import { addHealth, healthService } from "./health.ts";
import { limits } from "./limits.ts";
import { type Method, methodsOf, servedServices } from "./protocol/schema.ts";
import { Refusal, reportFailure } from "./refusal.ts";
import { OutOfTime, withTimeLimit } from "./time-limit.ts";

export interface ListenerOptions {
  readonly handlers: Handlers;
  readonly keys: Keys;
  readonly certificate: Certificate;
  readonly limitMilliseconds: number;
}

/** A request up to this size decodes in no time, whatever it holds. */
const smallRequestBytes = 2 ** 20;

export class Listener {
  readonly #options: ListenerOptions;
  readonly #server: grpc.Server;
  readonly #announceLeaving: () => void;
  #calls = 0;

  constructor(options: ListenerOptions) {
    this.#options = options;
    // The library would print a failure to listen, which the command reports in its own words.
    if (!process.env.GRPC_VERBOSITY) grpc.setLogVerbosity(grpc.logVerbosity.NONE);
    this.#server = new grpc.Server({
      "grpc.max_receive_message_length": limits.requestBytes,
      "grpc.enable_channelz": 0,
      interceptors: [(method, call) => this.#gate(method.path, call)],
    });
    this.#announceLeaving = addHealth(this.#server);
    for (const method of servedServices.flatMap(methodsOf)) this.#register(method);
  }

  /** Returns the port. */
  listen(address: string): Promise<number> {
    const { chain, key } = this.#options.certificate;
    const pair = { cert_chain: Buffer.from(chain), private_key: Buffer.from(key) };
    return promisify(this.#server.bindAsync).call(
      this.#server,
      address,
      grpc.ServerCredentials.createSsl(null, [pair]),
    );
  }

  /** Takes no new calls, and lets those under way finish. */
  async drain(): Promise<void> {
    this.#announceLeaving();
    let isClosed = false;
    this.#server.tryShutdown(() => {
      isClosed = true;
    });
    // An idle Python client takes seconds to hang up, so this waits only until no call has run for a while.
    const deadline = performance.now() + limits.drainMilliseconds;
    for (let quiet = 0; !isClosed && quiet < 25 && performance.now() < deadline; await sleep(10)) {
      quiet = this.#calls === 0 ? quiet + 1 : 0;
    }
    this.#server.forceShutdown();
  }

  /** Turns a request down by its headers, before its body takes any memory. */
  #gate(path: string, call: grpc.ServerInterceptingCallInterface): grpc.ServerInterceptingCall {
    const [, service, name = ""] = path.split("/");
    const handler = this.#options.handlers[name];
    const onReceiveMetadata = (metadata: grpc.Metadata, next: (metadata: grpc.Metadata) => void): void => {
      const caller = service === healthService ? undefined : this.#options.keys.callerOf(metadata);
      if (caller instanceof Refusal) call.sendStatus(statusOf(caller));
      else if (typeof handler !== "string") next(metadata);
      else
        call.sendStatus(
          statusOf(new Refusal("UNIMPLEMENTED", `this server does not implement ${name}: ${handler}`)),
        );
    };
    return new grpc.ServerInterceptingCall(call, { start: (next) => next({ onReceiveMetadata }) });
  }

  #register(method: Method): void {
    const handler = this.#options.handlers[method.name] as Handler;
    const answer = async ({ metadata, request }: grpc.ServerUnaryCall<Buffer, object>): Promise<object> => {
      const caller = this.#options.keys.callerOf(metadata);
      if (caller instanceof Refusal) throw caller;
      return handler(caller, this.#decode(method, request) as never);
    };
    const handle: grpc.handleUnaryCall<Buffer, object> = (call, reply) => {
      this.#calls++;
      void answer(call)
        .then(
          (value) => reply(null, value),
          (error: unknown) => reply(statusOf(error)),
        )
        .finally(() => this.#calls--);
    };
    const encode = (value: object): Buffer => method.reply.encode(value).finish() as Buffer;
    this.#server.register(method.path, handle, encode, (bytes) => bytes, "unary");
  }

  #decode({ request }: Method, bytes: Buffer): object {
    try {
      const decode = (): object => request.decode(bytes);
      return bytes.length <= smallRequestBytes
        ? decode()
        : withTimeLimit(this.#options.limitMilliseconds, decode);
    } catch (error) {
      const code = error instanceof OutOfTime ? "RESOURCE_EXHAUSTED" : "INTERNAL";
      throw new Refusal(code, `the request could not be decoded: ${causeOf(error)}`);
    }
  }
}

function statusOf(error: unknown): { code: grpc.status; details: string } {
  return error instanceof Refusal
    ? { code: error.code, details: error.message }
    : { code: grpc.status.UNAVAILABLE, details: reportFailure(error) };
}
