import { delimiter, dirname } from "node:path";
import { run } from "../../shell.ts";
import { loginIn, withoutLogins } from "../http.ts";
import type { Lookup } from "../model.ts";
import { loginKey } from "./sources.ts";

/** These come last, so they beat any `.npmrc`. Without git, npm cannot build a git dependency either. */
const harmless = [
  "--ignore-scripts",
  "--git=false",
  "--no-fund",
  "--no-update-notifier",
  "--logs-max=0",
  "--loglevel=error",
  "--no-color",
  "--fetch-retries=0",
  "--fetch-timeout=8000",
];

/** Runs the user's own npm, with the user's own configuration. */
export async function runNpm(
  args: readonly string[],
  cwd: string,
  registry: string,
  lookup: Lookup,
): Promise<string> {
  const { environment, signal } = lookup;
  const login = loginIn(registry);
  const env = {
    ...Object.fromEntries(
      Object.entries(environment).filter(([name]) => !/^npm_config_registry$/i.test(name)),
    ),
    npm_config_registry: withoutLogins(registry),
    // npm does not decode a password in a URL, and any user could read one among its arguments.
    ...(login && { [`npm_config_${loginKey(withoutLogins(registry), "_auth")}`]: login }),
    PATH: [environment.PATH, dirname(process.execPath)].filter(Boolean).join(delimiter),
  };
  try {
    return await run("npm", [...args, ...harmless], { cwd, env, signal });
  } catch (error) {
    const lines = (error as Error).message
      .split("\n")
      .map((line) => line.replace(/^npm (error|ERR!) ?/, "").trim());
    const cause = lines.find((line) => line !== "" && !/^(code|syscall|errno|npm warn) /.test(line)) ?? "";
    throw new Error(`npm could not resolve it (${cause.slice(0, 200).replace(/\.$/, "")})`);
  }
}
