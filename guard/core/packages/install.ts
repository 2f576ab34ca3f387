import { existsSync, statSync } from "node:fs";
import { basename } from "node:path";
import { type Invocation, outputFiles, printedText } from "../functors/shell/invocation.ts";
import type { PlacedCommand } from "../shell.ts";
import { readText } from "./files.ts";
import type { Manager } from "./managers.ts";

/** A command that may install packages. */
export interface Install extends PlacedCommand {
  readonly manager: Manager;
  /** The command in a few words, for messages. */
  readonly label: string;
  /** The commands before it in the same text. */
  readonly earlier: readonly PlacedCommand[];
}

/** The directory of an install that reads what to install from files there. */
export function existingDirectory(cwd: string | undefined): string {
  if (cwd === undefined) throw new Error("its directory cannot be told without running the command");
  if (!existsSync(cwd)) throw new Error(`${cwd} does not exist yet`);
  return cwd;
}

function writtenBy(command: Invocation): string[] {
  const { args } = command;
  const redirected = command.redirections.filter(({ operator }) => operator.includes(">"));
  const editsInPlace =
    /^(g?sed|perl|ruby|yq)$/.test(command.name) && args.some((word) => /^-(\w*i|-in-?place)/.test(word));
  const edits = ["cp", "mv", "tee", "ln", "curl", "wget"].includes(command.name) || editsInPlace;
  const setsManifest = args[0] === "pkg" && args[1] === "set" && /dependencies|overrides/i.test(args.join());
  const setsRegistry = args.includes("set") && args.some((word) => /registry/i.test(word));
  const setsIndex =
    args.includes("config") && args.includes("set") && /index-url|find-links/.test(args.join());
  return [
    ...redirected.map(({ target }) => target.value),
    ...(edits ? args : []),
    ...(setsManifest ? ["package.json"] : []),
    ...(setsRegistry ? [".npmrc"] : []),
    ...(command.name === "poetry" && args[0] === "source" && args[1] === "add" ? ["pyproject.toml"] : []),
    ...(setsIndex ? ["pip.conf"] : []),
  ];
}

/** What is on disk now says nothing about a file that the same text first rewrites. */
export function requireUnchanged({ earlier }: Install, files: readonly string[]): void {
  const names = files.map((file) => basename(file));
  const changed = earlier
    .flatMap(({ command }) => writtenBy(command))
    .find((file) => names.includes(basename(file)));
  if (changed !== undefined) throw new Error(`the same command first changes ${changed}`);
}

/** The text that a script will have when it runs, which an earlier command may spell out. Empty if there is none. */
export function scriptText(install: Install, file: string): string {
  const names = (paths: readonly string[]): boolean =>
    paths.some((path) => basename(path) === basename(file));
  const writer = install.earlier.findLast(({ command }) => names(writtenBy(command)))?.command;
  const replaces =
    writer && names(outputFiles(writer)) && !writer.redirections.some(({ operator }) => operator === ">>");
  const text = replaces ? printedText(writer) : undefined;
  if (text !== undefined) return text;
  requireUnchanged(install, [file]);
  return statSync(file, { throwIfNoEntry: false })?.isFile() ? readText(file) : "";
}
