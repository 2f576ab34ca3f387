// The peer ranges accept anything, so that a framework which sasy is not used with never blocks an install.
// Each adapter checks its own framework when it is imported.
import { existsSync, readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import satisfies from "semver/functions/satisfies.js";

export const supportedVersions = {
  ai: "^6.0.141 || ^7.0.3",
  langchain: "^1.6.7",
  "@langchain/core": "^1.5.1",
  "@langchain/langgraph": "^1.7.5",
  "@google/adk": "^2.0.0",
  "@openai/agents": ">=0.14.0 <1.0.0",
} as const;

/** Not every package exports its manifest. In a bundle there may be none to find. */
function installedVersion(name: string): string | undefined {
  const folders = import.meta.url?.startsWith("file:")
    ? createRequire(import.meta.url).resolve?.paths?.(name)
    : [];
  const manifest = folders?.map((folder) => join(folder, name, "package.json")).find(existsSync);
  return manifest === undefined ? undefined : JSON.parse(readFileSync(manifest, "utf8")).version;
}

export function requireVersions(adapter: string, ...names: (keyof typeof supportedVersions)[]): void {
  for (const name of names) {
    const [version, range] = [installedVersion(name), supportedVersions[name]];
    if (version === undefined || satisfies(version, range, { includePrerelease: true })) continue;
    throw new Error(
      `\`${adapter}\` does not support ${name} ${version}; run \`npm install "${name}@${range}"\``,
    );
  }
}
