import {
  type Server,
  type ServerUnaryCall,
  type ServerWritableStream,
  type sendUnaryData,
  status,
} from "@grpc/grpc-js";
import { type Method, methodsOf, servedServices } from "./protocol/schema.ts";

type Probe = { readonly service: string };

export const healthService = "grpc.health.v1.Health";

const states = { serving: 1, notServing: 2, unknownService: 3 };

/** Adds gRPC's standard health check, and returns what tells its watchers that the server is leaving. */
export function addHealth(server: Server): () => void {
  const watchers = new Set<ServerWritableStream<Probe, object>>();
  const isKnown = ({ service }: Probe): boolean => service === "" || servedServices.includes(service);
  const definitionOf = ({ name, path, request, reply }: Method) => ({
    path,
    requestStream: false,
    responseStream: name === "Watch",
    requestDeserialize: (bytes: Buffer) => request.decode(bytes),
    responseSerialize: (value: object) => reply.encode(value).finish(),
  });
  const definition = Object.fromEntries(
    methodsOf(healthService).map((method) => [method.name, definitionOf(method)]),
  );
  server.addService(definition as never, {
    Check({ request }: ServerUnaryCall<Probe, object>, reply: sendUnaryData<object>) {
      if (isKnown(request)) reply(null, { status: states.serving });
      else reply({ code: status.NOT_FOUND, details: "this server has no such service" });
    },
    Watch(call: ServerWritableStream<Probe, object>) {
      call.write({ status: isKnown(call.request) ? states.serving : states.unknownService });
      watchers.add(call.on("cancelled", () => watchers.delete(call)));
    },
  });
  return () => {
    for (const watcher of watchers) {
      watcher.write({ status: states.notServing });
      watcher.end();
    }
  };
}
