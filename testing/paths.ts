import { existsSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const projectRoot = fileURLToPath(new URL("..", import.meta.url));

/** The conformance cases live outside the repository; their tests are skipped without them. */
export const conformanceFolder = join(projectRoot, "..", "shared", "conformance");
export const hasConformance = existsSync(conformanceFolder);
