// Compiles a user's policy in a thread of its own, so that the daemon stays responsive and then small again.
import { existsSync } from "node:fs";
import { parentPort, workerData } from "node:worker_threads";
import { compile, formatDiagnostic } from "../../../compiler/index.ts";
import { readText } from "../../../frame/files.ts";
import { stampOf } from "./stamps.ts";

export interface Compilation {
  /** Absent if the policy has errors. */
  readonly code: string | undefined;
  readonly errors: string;
  /** Each file that was looked for, and how it stood before it was read. */
  readonly stamps: ReadonlyMap<string, string>;
}

const file: string = workerData;
const stamps = new Map<string, string>();

function readFile(path: string): string | undefined {
  stamps.set(path, stampOf(path));
  return existsSync(path) ? readText(path) : undefined;
}

const { code, diagnostics } = compile(readFile(file) ?? "", { file, language: "commonjs", readFile });
const errors = diagnostics.filter(({ severity }) => severity === "error").map(formatDiagnostic);
parentPort?.postMessage({ code, errors: errors.join("\n"), stamps } satisfies Compilation);
