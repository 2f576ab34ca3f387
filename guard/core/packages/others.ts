// The managers whose installs the guard does not resolve. Their everyday commands pass, and the rest ask.
import { Arguments, verbTable } from "./arguments.ts";
import type { Install } from "./install.ts";
import type { Finding } from "./model.ts";

const conda = `, list, info, search, config, activate, deactivate, shell, init, run, clean, doctor, compare, export,
  env list, env export, env remove, env config, help`;
const bundler = `exec, check, list, show, info, outdated, config, version, platform, doctor, clean, init, gem,
  console, open, audit, help`;

/** A build is among them, though it fetches what the project's own files name. */
const everyday: Readonly<Record<string, string>> = {
  cargo: `, build, b, check, c, test, t, run, r, bench, doc, d, clean, clippy, fmt, fix, new, init, tree, metadata,
    search, info, remove, rm, uninstall, package, publish, login, logout, owner, yank, version, help, rustc, rustdoc,
    locate-project, pkgid, report, config, fetch, vendor, nextest, llvm-cov, tarpaulin, miri, expand, audit, deny,
    outdated, machete, udeps, insta, watch, xtask`,
  go: `, build, test, run, vet, fmt, fix, generate, list, doc, env, version, clean, tool, work, mod, install, help,
    bug, telemetry`,
  gem: `, list, search, info, which, contents, dependency, environment, env, outdated, specification, build, push,
    uninstall, cleanup, sources, owner, yank, help`,
  bundle: bundler,
  bundler,
  composer: `, run, run-script, exec, test, show, info, outdated, validate, audit, why, why-not, depends, licenses,
    dump-autoload, dumpautoload, config, diagnose, search, status, list, clear-cache, help`,
  dotnet: `, build, test, run, watch, clean, format, publish, pack, restore, new, sln, list, remove, ef, msbuild,
    user-secrets, dev-certs, add reference, tool list, tool run, nuget, package list, package search, help`,
  conda,
  mamba: conda,
  micromamba: conda,
  pixi: ", run, shell, list, tree, info, search, task, init, config, clean, help",
  rye: ", run, show, list, fmt, lint, test, init, pin, version, config, help",
  hatch:
    ", run, test, fmt, build, version, status, config, clean, new, env show, env find, dep, project, publish",
};

/** Throws unless the command is an everyday one. */
export function requireNoInstall({ manager: { name, words } }: Install): Finding[] {
  const list = everyday[name];
  const verbs = verbTable(list === undefined ? {} : { harmless: list });
  const syntax = { valued: "CZ", long: ["color", "config"] };
  const args = new Arguments(words.filter(({ value }) => !value.startsWith("+")));
  const verb = args.verb(verbs, syntax);
  const operands = args.rest(syntax);
  // With a version, these fetch a program.
  const fetched = name === "go" ? { run: operands.slice(0, 1), install: operands, mod: operands }[verb] : [];
  const fetches = fetched?.some((operand) => operand.includes("@"));
  const isEveryday = verbs.has(verb) && !fetches;
  if (isEveryday || args.has("h", "help") || (operands.length === 0 && args.has("version", "list")))
    return [];
  throw new Error(`the guard does not look up what ${name} installs`);
}
