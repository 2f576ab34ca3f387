import { existsSync } from "node:fs";
import { basename } from "node:path";
import type { Invocation } from "../functors/shell/invocation.ts";
import type { PlacedCommand } from "../shell.ts";

/** A command that may install packages. */
export interface Install extends PlacedCommand {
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
  const edits = ["cp", "mv", "tee", "ln", "curl", "wget"].includes(command.name) || args.includes("-i");
  const setsManifest = args[0] === "pkg" && args[1] === "set" && /dependencies|overrides/i.test(args.join());
  const setsRegistry = args.includes("set") && args.some((word) => word.includes("registry"));
  return [
    ...redirected.map(({ target }) => target.value),
    ...(edits ? args : []),
    ...(setsManifest ? ["package.json"] : []),
    ...(setsRegistry ? [".npmrc"] : []),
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

/** A quick test, which spares most calls the loading of the resolvers. */
export function mayInstall({ command }: PlacedCommand): boolean {
  return /^(p?np[mx]|yarn|bun|corepack|pip|uv|py)/.test(command.name);
}
