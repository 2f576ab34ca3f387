// The Python environment that a command installs into.
import { existsSync, readdirSync } from "node:fs";
import { dirname, join } from "node:path";
import { stringOf } from "../../json.ts";
import { folderWith } from "../../paths.ts";
import { pathOf, run } from "../../shell.ts";
import { readIni, readText } from "../files.ts";
import type { Install } from "../install.ts";
import type { Lookup } from "../model.ts";
import { normalName } from "./names.ts";

export function versionIn(text: string | undefined): string | undefined {
  return /(?<![\d.])[23]\.\d+(\.\d+)?/.exec(text ?? "")?.[0];
}

/** The version of each package in a virtual environment, by name. */
export function installedIn(environment: string | undefined): Map<string, string> {
  const list = (folder: string): string[] => (existsSync(folder) ? readdirSync(folder) : []);
  const folders =
    environment === undefined
      ? []
      : list(join(environment, "lib")).map((name) => join(environment, "lib", name, "site-packages"));
  return new Map(
    folders.flatMap(list).flatMap((entry): [string, string][] => {
      const [, name, version] = /^(.+)-([^-]+)\.dist-info$/.exec(entry) ?? [];
      return name && version ? [[normalName(name), version]] : [];
    }),
  );
}

export function pythonOf(environment: string | undefined): string | undefined {
  const { version, version_info: info } =
    environment === undefined ? { version: "", version_info: "" } : readIni(join(environment, "pyvenv.cfg"));
  return versionIn(stringOf(version ?? info));
}

/** The virtual environment whose program the command names, or that is active when it runs. */
export function activeEnvironment(
  { command, cwd, earlier, variables }: Install,
  { environment, home }: Lookup,
): string | undefined {
  const activation = earlier.findLast(
    (each) => /^(source|\.)$/.test(each.command.name) && /\/activate$/.test(each.command.args[0] ?? ""),
  );
  const program = command.program?.value.includes("/") ? pathOf(command.program.value, cwd, home) : undefined;
  const inside = program ?? (activation && pathOf(activation.command.args[0] ?? "", activation.cwd, home));
  if (inside !== undefined) return dirname(dirname(inside));
  const active = variables.VIRTUAL_ENV ?? environment.VIRTUAL_ENV;
  return active ? pathOf(active, cwd, home) : undefined;
}

export function pinnedPython(cwd: string): string | undefined {
  const folder = folderWith(".python-version", cwd);
  return folder && versionIn(readText(join(folder, ".python-version")));
}

/** Of the user's own `python3`. A program that the command names is never run. */
export function usualPython(cwd: string, { environment: env, signal }: Lookup): Promise<string | undefined> {
  return run("python3", ["--version"], { cwd, env, signal }).then(versionIn, () => undefined);
}
