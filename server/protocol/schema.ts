import { fileURLToPath } from "node:url";
import protobuf from "protobufjs";

const files = ["recording", "policies", "checks", "health"];

export const schema: protobuf.Root = protobuf.loadSync(
  files.map((name) => fileURLToPath(new URL(`${name}.proto`, import.meta.url))),
);
schema.resolveAll();

export interface Method {
  readonly name: string;
  readonly path: string;
  readonly request: protobuf.Type;
  readonly reply: protobuf.Type;
}

export function methodsOf(service: string): Method[] {
  return schema
    .lookupService(service)
    .methodsArray.map(({ name, resolvedRequestType, resolvedResponseType }) => ({
      name,
      path: `/${service}/${name}`,
      request: resolvedRequestType as protobuf.Type,
      reply: resolvedResponseType as protobuf.Type,
    }));
}

export const servedServices: readonly string[] = [
  "observability.Observability",
  "policy_engine.PolicyEngine",
  "RMProxy",
  "CredentialServer",
];
