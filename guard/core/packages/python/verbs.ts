// Reads the command lines of pip, pipx, uv, poetry, pipenv and pdm.
import { Arguments, type Syntax, unknownVerb, verbTable } from "../arguments.ts";
import type { Manager } from "../managers.ts";

type Action =
  | "harmless"
  /** Brings the packages that it names, and no project. */
  | "install"
  /** Its operands are requirements files. */
  | "files"
  /** Fetches its first operand in order to run it. */
  | "tool"
  /** Its first operand is an environment. */
  | "inject"
  /** Brings the packages that it names, and whatever the project lacks. */
  | "add"
  | "remove"
  | "sync"
  | "update"
  /** Runs a program or a script, which may have dependencies of its own. */
  | "run"
  | "build"
  | "unknown";

export interface PythonCommand {
  readonly manager: string;
  readonly verb: string;
  readonly action: Exclude<Action, "unknown" | "inject">;
  readonly operands: readonly string[];
  readonly args: Arguments;
}

const long =
  `requirement requirements constraint constraints editable index-url extra-index-url index default-index
  find-links target root prefix src platform python python-version python-platform implementation abi
  upgrade-strategy config-settings config-setting global-option no-binary only-binary progress-bar report proxy
  retries timeout exists-action trusted-host cert client-cert cache-dir log root-user-action use-feature
  use-deprecated keyring-provider group only-group no-group extra no-extra optional package directory project
  config-file color from with with-requirements with-editable spec pip-args suffix override overrides
  exclude-newer resolution prerelease link-mode index-strategy upgrade-package reinstall-package
  refresh-package no-install-package env-file script marker tag branch rev bounds dest wheel-dir output output-file
  format pypi-url pypi-mirror source extras without only categories lockfile venv preinstall upgrade-group
  fork-strategy exclude-newer-package prerelease-package no-sources-package config-settings-package
  no-build-isolation-package no-build-package no-binary-package no-editable-package allow-insecure-host
  with-executables-from build-constraint build-constraints requirements-from-script uploaded-prior-to
  python-preference torch-backend out-dir no-emit-package`.split(/\s+/);

/** `valued` has the letters that take a value, and `flags` the long options that take none with this manager. */
const managers: Readonly<Record<string, { valued: string; flags?: string[]; verbs: Map<string, Action> }>> = {
  pip: {
    valued: "rceiftCdwo",
    verbs: verbTable<Action>({
      harmless:
        ", list, show, freeze, check, config, cache, index, inspect, hash, search, debug, completion, help, uninstall",
      install: "install, download, wheel, lock",
    }),
  },
  "pip-tools": { valued: "cifoP", verbs: verbTable<Action>({ files: "" }) },
  pipx: {
    valued: "ir",
    flags: ["editable"],
    verbs: verbTable<Action>({
      harmless: `, list, uninstall, uninstall-all, uninject, pin, unpin, expose, unexpose, ensurepath, environment,
        completions, interpreter, cache, health, help`,
      install: "install, upgrade, reinstall",
      inject: "inject",
      tool: "run",
    }),
  },
  uv: {
    valued: "rceiftpwCPbo",
    verbs: verbTable<Action>({
      harmless: `, init, venv, python, cache, self, auth, help, publish, workspace, format, generate-shell-completion,
        pip list, pip show, pip freeze, pip tree, pip check, pip uninstall, tool list, tool dir, tool uninstall,
        tool update-shell`,
      install: "pip install, tool install, tool upgrade, tool update",
      files: "pip sync, pip compile",
      tool: "tool run",
      add: "add",
      remove: "remove",
      sync: "sync, lock",
      // All of these lock or sync first, if they must.
      run: "run, tree, export, version, check, audit",
      build: "build",
    }),
  },
  poetry: {
    valued: "CPGE",
    flags: ["editable"],
    verbs: verbTable<Action>({
      harmless: `, run, shell, show, check, config, env, cache, about, list, help, init, new, search, source, version,
        export, publish, debug, python, self show`,
      install: "self add",
      add: "add",
      remove: "remove",
      sync: "install, sync, lock",
      update: "update",
      build: "build",
    }),
  },
  pipenv: {
    valued: "rei",
    verbs: verbTable<Action>({
      harmless: ", run, shell, graph, requirements, scripts, verify, open, clean, activate",
      add: "install",
      remove: "uninstall",
      sync: "sync",
      update: "update, upgrade, lock",
    }),
  },
  pdm: {
    valued: "GpLec",
    verbs: verbTable<Action>({
      harmless: `, list, info, show, search, config, cache, completion, export, outdated, venv, use, python, init, new,
        import, fix, publish, self list`,
      install: "self add, plugin add",
      add: "add",
      remove: "remove",
      sync: "install, sync",
      update: "update, lock",
      run: "run",
      build: "build",
    }),
  },
};

/** `isScript` tells whether a word is the name of one of the project's scripts, which pdm takes as a subcommand. */
export function pythonCommandOf(
  { name, words }: Manager,
  isScript: (word: string) => boolean,
): PythonCommand {
  const manager = name === "uvx" ? "uv" : name.startsWith("pip-") ? "pip-tools" : name;
  const table = managers[manager];
  if (!table) throw unknownVerb();
  const { valued, flags = [], verbs } = table;
  const syntax: Syntax = { valued, long: long.filter((option) => !flags.includes(option)) };
  const args = new Arguments(words);
  const verb = name === "uvx" ? "tool run" : manager === "pip-tools" ? "" : args.verb(verbs, syntax);
  const action = verbs.get(verb) ?? (manager === "pdm" && isScript(verb) ? "harmless" : "unknown");
  // What follows a program are arguments of its own. For these, `--script` and `--editable` only qualify an operand.
  const runs = action === "tool" || action === "run";
  const without = (option: string): Syntax => ({
    valued,
    long: syntax.long.filter((each) => each !== option),
  });
  const operands = runs
    ? [args.next(verb === "run" ? without("script") : syntax) ?? []].flat()
    : args.rest(manager === "uv" && verb !== "pip install" ? without("editable") : syntax);
  const read = { manager, verb, operands, args };
  if (args.has("h", "help")) return { ...read, action: "harmless" };
  if (action === "unknown") throw unknownVerb();
  if (action === "install" && /upgrade|update/.test(verb) && operands.length === 0)
    throw new Error("it updates every tool");
  return action === "inject"
    ? { ...read, action: "install", operands: operands.slice(1) }
    : { ...read, action };
}
