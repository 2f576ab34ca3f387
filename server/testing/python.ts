import { existsSync } from "node:fs";
import { join } from "node:path";
import { projectRoot } from "../../testing/paths.ts";
import type { Connection } from "../server.ts";

const madeByCi = join(projectRoot, ".venv-python", "bin", "python");

/** An interpreter that has examples/python/requirements.txt installed, if there is one. */
export const python: string | undefined =
  process.env.SASY_PYTHON || (existsSync(madeByCi) ? madeByCi : undefined);

/** With every framework's telemetry off. */
export function pythonEnvironment(connection?: Connection): NodeJS.ProcessEnv {
  return {
    ...process.env,
    ...(connection && {
      SASY_URL: connection.url,
      SASY_API_KEY: connection.apiKey ?? "",
      TLS_CA_PATH: connection.caPath,
    }),
    OTEL_ENABLED: "false",
    OTEL_SDK_DISABLED: "true",
    LANGSMITH_TRACING: "false",
    no_grpc_proxy: "127.0.0.1,localhost",
  };
}
