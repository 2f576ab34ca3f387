// Reads the command lines of npm, pnpm, yarn, bun and their runners.
import type { Invocation } from "../../functors/shell/invocation.ts";
import { Arguments, type Syntax } from "../arguments.ts";
import { initializerOf } from "./specs.ts";

export interface NodeCommand {
  readonly manager: string;
  /** `run` fetches a package in order to run it. */
  readonly verb: "install" | "ci" | "update" | "run";
  readonly specs: readonly string[];
  readonly args: Arguments;
  readonly isGlobal: boolean;
}

const long =
  `registry prefix dir cwd workspace filter package call tag omit include only cache userconfig globalconfig
  loglevel before min-release-age install-strategy save-prefix cpu os libc otp scope script-shell reporter store-dir
  modules-folder cache-folder network-timeout network-concurrency mutex mode backend linker config allow-build
  maxsockets fetch-timeout fetch-retries depth allow-git allow-remote location`.split(/\s+/);

const runners = new Map([
  ["npx", "npm"],
  ["pnpx", "pnpm"],
  ["bunx", "bun"],
]);

/** The letters that take a value differ: pnpm's `-w` is a flag, and so is npm's `-p` outside `npx`. */
const valuedLetters = new Map([
  ["npx", "pcw"],
  ["npm", "wCc"],
  ["pnpx", ""],
  ["pnpm", "CF"],
  ["yarn", "p"],
  ["bunx", "p"],
  ["bun", "cF"],
]);

const verbs: readonly (readonly [RegExp, NodeCommand["verb"] | "create"])[] = [
  [/^(add|a|i|in|ins|inst|insta|instal|install|isnt|isnta|isntal|isntall|it|install-test)$/, "install"],
  [/^(ci|clean-install|ic|install-clean|isntall-clean|cit|install-ci-test|clean-install-test|sit)$/, "ci"],
  [/^(update|up|upgrade|udpate)$/, "update"],
  [/^(dlx|x)$/, "run"],
  [/^(create|init|innit)$/, "create"],
];

export function nodeCommandOf(command: Invocation): NodeCommand | undefined {
  const viaCorepack = command.name === "corepack";
  const name = (viaCorepack ? (command.words[0]?.value ?? "") : command.name).replace(
    /@.*|pkg$|\.(cmd|exe)$/,
    "",
  );
  const valued = valuedLetters.get(name);
  if (valued === undefined) return undefined;
  const manager = runners.get(name) ?? name;
  const syntax: Syntax = {
    valued,
    long: manager === "npm" ? long : long.filter((option) => option !== "workspace"),
  };
  const args = new Arguments(command.words.slice(viaCorepack ? 1 : 0));

  let word = runners.has(name) ? "x" : args.next(syntax);
  const yarnGlobal = manager === "yarn" && word === "global";
  if (manager === "yarn" && word === "workspace") args.next(syntax);
  if (yarnGlobal || (manager === "yarn" && word === "workspace")) word = args.next(syntax);
  if (manager === "yarn") word ??= "install";
  if (manager === "npm" && (word === "exec" || word === "exe")) word = "x";
  // The others take an unknown word for the name of a script, and their `init` fetches nothing.
  if (manager !== "npm" && (word === "init" || (word === "x" && !runners.has(name) && manager !== "bun")))
    return undefined;
  const verb = verbs.find(([pattern]) => pattern.test(word ?? ""))?.[1];
  if (verb === undefined) return undefined;

  const runs = verb === "run" || verb === "create";
  const operands = runs ? [args.next(syntax) ?? []].flat() : args.rest(syntax);
  if (args.has("h", "help", "version") || (word === "install" && manager === "yarn" && args.has("v")))
    return undefined;
  const packages = args.values("package", ...(valued.includes("p") ? ["p"] : []));
  const specs =
    verb === "create" ? operands.map(initializerOf) : runs && packages.length > 0 ? packages : operands;
  const isGlobal = yarnGlobal || args.has("g", "global") || args.values("location").includes("global");
  return {
    manager,
    verb: runs ? "run" : verb,
    specs: specs.filter((spec) => !/^(true|false)$/.test(spec)),
    args,
    isGlobal,
  };
}
