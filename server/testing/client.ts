import { readFileSync } from "node:fs";
import { join } from "node:path";
import { PassThrough } from "node:stream";
import * as grpc from "@grpc/grpc-js";
import { onTestFinished } from "vitest";
import { project } from "../../cli/testing/project.ts";
import { capture } from "../../testing/in-process.ts";
import { projectRoot } from "../../testing/paths.ts";
import { contentHash } from "../graph/events.ts";
import { healthService } from "../health.ts";
import { methodsOf, servedServices } from "../protocol/schema.ts";
import { launch } from "./launch.ts";

const methods = new Map(
  [...servedServices, healthService].flatMap(methodsOf).map((method) => [method.name, method]),
);

export const allowAll = "IsAuthorized(idx) :- Actions(idx, _).\n";

export const taintPolicy = `${allowAll}
// @deny_message: This draws on a secret
// @suggestion: Keep it inside
Unauthorized(idx) :- Actions(idx, $CallTool("publish", _)), CurrentDepends(id), ToolResult(id, "read_secret", _).
`;

export const askPolicy = `${allowAll}
DenialReason(idx, "ask", "A payment", "") :- Actions(idx, $CallTool("pay", _)).
DenialReason(idx, kind, text, "") :- Actions(idx, _), PolicyMetadata("reason", kind, text).
`;

export const idIn = (denial) => /sasy approve ([\w-]+)/.exec(denial)[1];

export const secret = {
  id: "secret",
  text: "hush",
  role: 3,
  derivedFrom: { name: "read_secret", arguments: "{}" },
};

export const snapshot = (event, sources = []) => ({
  event,
  dependencies: sources.map((source) => ({ source, destination: event.id })),
});

export const reference = (event, baseId) => ({
  event: { id: event.id },
  baseId,
  reuseDependencies: true,
  contentHash: contentHash(event),
});

export const factsOf = (facts) => facts.map(([rel, a, b]) => ({ rel, a, b }));

/** A call that fails rejects with `CODE: details`. */
export function connect({ url, apiKey, caPath }) {
  const channel = new grpc.Client(url, grpc.credentials.createSsl(readFileSync(caPath)), {
    "grpc.ssl_target_name_override": "localhost",
    "grpc.enable_http_proxy": 0,
    "grpc.use_local_subchannel_pool": 1,
  });
  onTestFinished(() => channel.close());
  const call = (name, request = {}, headers = apiKey ? { "x-api-key": apiKey } : {}) =>
    new Promise((resolve, reject) => {
      const method = methods.get(name);
      channel.makeUnaryRequest(
        method.path,
        (value) => (Buffer.isBuffer(value) ? value : method.request.encode(value).finish()),
        (bytes) => method.reply.toObject(method.reply.decode(bytes), { arrays: true, defaults: true }),
        request,
        grpc.Metadata.fromHttp2Headers(headers),
        (error, reply) =>
          error ? reject(new Error(`${grpc.status[error.code]}: ${error.details}`)) : resolve(reply),
      );
    });
  const upload = (policySource, scope, facts = []) =>
    call("SetPolicy", { policySource, scope, policyMetadata: factsOf(facts) });

  function session(sessionId) {
    const resolve = async (...snapshots) => (await call("ResolveSnapshots", { sessionId, snapshots })).ids;
    const check = (fnName, inputNodeIds = [], rest = {}) =>
      call("CheckToolCall", { sessionId, fnName, args: "{}", inputNodeIds, ...rest });
    return {
      resolve,
      check,
      call: (name, request) => call(name, { sessionId, ...request }),
      bind: (source, facts) => upload(source, { session: { sessionId } }, facts),
      addFacts: (...facts) => call("UpdatePolicyMetadata", { sessionId, facts: factsOf(facts) }),
      end: () => call("EndSession", { sessionId }),
      /** `allow`, or the reasons. */
      async verdict(...args) {
        const { authorized, denialTrace } = await check(...args);
        return authorized ? "allow" : denialTrace.reasons.map(({ details }) => details).join("; ");
      },
      /** Records a secret and a reply that read it, and returns their IDs. */
      taint: () => resolve(snapshot(secret), snapshot({ id: "reply", role: 2 }, ["secret"])),
    };
  }
  return { channel, call, upload, session };
}

/** The built server inside this process, until the running test ends. `files` names options' files in `place`. */
export async function serveInProcess(files = {}, place = project()) {
  const { startServer } = await import(join(projectRoot, "dist", "server", "server.js"));
  const stderr = capture(process.stderr);
  onTestFinished(stderr.release);
  const server = await startServer({
    ...Object.fromEntries(
      Object.entries({ state: ".sasy-server", ...files }).map(([option, name]) => [option, place.path(name)]),
    ),
    host: "127.0.0.1",
    ports: [0],
    limitMilliseconds: 2000,
    findFunctor: () => undefined,
    decisions: new PassThrough().resume(),
  });
  let stopping: Promise<void> | undefined;
  const stop = () => {
    stopping ??= server.stop();
    return stopping;
  };
  onTestFinished(stop);
  const { connection } = server;
  const as = (apiKey) => connect({ ...connection, apiKey });
  return { ...as(connection.apiKey), as, connection, place, stop, stderr: stderr.text };
}

/** `sasy serve` in a folder of its own unless given one, which is killed when the running test ends. */
export async function serve(args = [], place = project()) {
  const decisions = [];
  const server = await launch(place.folder, args, (line) => decisions.push(JSON.parse(line)));
  onTestFinished(() => server.stop("SIGKILL"));
  const as = (apiKey) => connect({ ...server.connection, apiKey });
  return { ...server, ...as(server.connection.apiKey), as, place, decisions };
}
