// Which package manager a command runs. A quick test, which spares most calls the loading of the resolvers.
import type { ShellWord } from "../../../stdlib/shell/model.ts";
import { readOptions } from "../../../stdlib/shell/options.ts";
import type { PlacedCommand } from "../shell.ts";

export interface Manager {
  readonly name: string;
  readonly family: "node" | "python" | "other";
  /** Its arguments. */
  readonly words: readonly ShellWord[];
}

const families: readonly (readonly [Manager["family"], RegExp])[] = [
  ["node", /^(npm|npx|pnpm|pnpx|pn|pnx|yarn|bun|bunx|deno|dx)$/],
  ["python", /^(pip|pipx|pip-sync|pip-compile|uv|uvx|poetry|pipenv|pdm)$/],
  ["other", /^(cargo|go|gem|bundler?|composer|dotnet|conda|mamba|micromamba|pixi|rye|hatch|easy_install)$/],
];

function managerNamed(written: string, words: readonly ShellWord[]): Manager | undefined {
  const name = written.replace(/@.*|\.(cmd|exe)$/, "").replace(/(?<=^yarn)pkg$|(?<=^pip)[\d.]+$/, "");
  const family = families.find(([, names]) => names.test(name))?.[0];
  return family && { name, family, words };
}

export function managerOf({ command: { name, words } }: PlacedCommand): Manager | undefined {
  if (!/^(python|py|pypy)[\d.]*t?$/.test(name)) return managerNamed(name, words);
  const module = readOptions(words, 0, { valued: "mcWX" }).options.find((option) => option.name === "m");
  const manager = module && managerNamed(module.value ?? "", words.slice(module.end));
  return manager?.family === "node" ? undefined : manager;
}
