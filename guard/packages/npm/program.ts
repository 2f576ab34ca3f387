import { delimiter, dirname } from "node:path";
import { run } from "../../shell.ts";
import type { Lookup } from "../model.ts";

/** These come last, so they beat any `.npmrc`. Without git, npm cannot build a git dependency either. */
const harmless = [
  "--ignore-scripts",
  "--git=false",
  "--no-audit",
  "--no-fund",
  "--no-update-notifier",
  "--logs-max=0",
  "--loglevel=error",
  "--no-color",
  "--fetch-retries=0",
  "--fetch-timeout=8000",
];

/** Runs the user's own npm, with the user's own configuration. */
export async function runNpm(args: readonly string[], cwd: string, lookup: Lookup): Promise<string> {
  const { environment, configuration, signal } = lookup;
  const env = {
    ...environment,
    PATH: [environment.PATH, dirname(process.execPath)].filter(Boolean).join(delimiter),
  };
  const registry = configuration.npmRegistry ? [`--registry=${configuration.npmRegistry}`] : [];
  try {
    return await run("npm", [...args, ...registry, ...harmless], { cwd, env, signal });
  } catch (error) {
    const lines = (error as Error).message
      .split("\n")
      .map((line) => line.replace(/^npm (error|ERR!) ?/, "").trim());
    const cause = lines.find((line) => line !== "" && !/^(code|syscall|errno|npm warn) /.test(line)) ?? "";
    throw new Error(`npm could not resolve it (${cause.slice(0, 200).replace(/\.$/, "")})`);
  }
}
