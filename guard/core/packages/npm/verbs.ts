// Reads the command lines of npm, pnpm, yarn, bun, deno and their runners.
import { Arguments, type Syntax, verbTable } from "../arguments.ts";
import type { Manager } from "../managers.ts";
import { initializerOf } from "./specs.ts";

type Action =
  | "harmless"
  /** Brings the packages that it names, and whatever the project lacks. */
  | "install"
  /** Brings whatever the project lacks. Its operands are no packages to fetch. */
  | "sync"
  | "remove"
  | "update"
  /** Fetches a package in order to run it. */
  | "fetch"
  | "create"
  /** Runs the project's own code, which some managers precede with an install. */
  | "script"
  /** Runs the rest of the line as a command of the same manager. */
  | "prefix"
  | "unknown";

export interface NodeCommand {
  readonly manager: string;
  /** The subcommand, which for npm is spelt in full. */
  readonly verb: string;
  /** `undefined` for a word that is none of the manager's own, and may name a script. */
  readonly action: Exclude<Action, "create" | "prefix"> | undefined;
  readonly specs: readonly string[];
  readonly args: Arguments;
  readonly isGlobal: boolean;
}

const long =
  `registry prefix dir cwd workspace filter package call tag omit include only cache userconfig globalconfig
  loglevel before min-release-age install-strategy save-prefix cpu os libc otp scope script-shell reporter store-dir
  modules-folder cache-folder network-timeout network-concurrency mutex mode backend linker config allow-build
  maxsockets fetch-timeout fetch-retries depth allow-git allow-remote location audit-level workspace-concurrency
  filter-prod env-file import-map name root ext from exclude jobs eval print preload`.split(/\s+/);

const registryVerbs = `access, adduser, bugs, cache, completion, config, deprecate, undeprecate, dist-tag, docs, doctor,
  fund, get, set, help, init, list, ls, ll, la, login, logout, outdated, owner, pack, ping, pkg, prefix, profile,
  publish, unpublish, rebuild, rb, repo, root, sbom, search, stage, star, stars, unstar, team, token, version, view,
  info, show, v, c, whoami, why, audit`;

const npmVerbs = verbTable<Action>({
  harmless: `, ${registryVerbs}, approve-scripts, deny-scripts, install-scripts, diff, edit, explain, find-dupes,
    help-search, org, query, restart, run, run-script, rum, urn, shrinkwrap, start, stop, test, t, tst, trust, author,
    home, issues, find, s, se, verison, hlep, dist-tags, ogr, add-user, bin`,
  install: "install, link",
  sync: "ci, dedupe, prune, audit fix",
  remove: "uninstall",
  update: "update",
  fetch: "exec",
  create: "init",
  unknown: "explore",
});
const npmAliases = verbTable({
  install: "add, i, in, ins, inst, insta, instal, isnt, isnta, isntal, isntall, it, install-test",
  ci: "clean-install, ic, install-clean, isntall-clean, cit, install-ci-test, clean-install-test, sit",
  uninstall: "unlink, remove, rm, r, un",
  update: "u, up, upgrade, udpate",
  link: "ln",
  dedupe: "ddp",
  exec: "x",
  init: "create, innit",
});

/** npm takes any start of a command that no other shares, and `installTest` for `install-test`. */
function npmVerbOf(written: string): string {
  const word = written.replace(/[A-Z]/g, (letter) => `-${letter.toLowerCase()}`);
  const known = [...npmVerbs.keys(), ...npmAliases.keys()].filter((verb) => !verb.includes(" "));
  const [only, ...others] = known.includes(word) ? [word] : known.filter((verb) => verb.startsWith(word));
  return only === undefined || others.length > 0 ? word : (npmAliases.get(only) ?? only);
}

/** `valued` has the letters that take a value: pnpm's `-w` is a flag, and so is npm's `-p` outside `npx`. */
const managers = {
  npm: { valued: "wCc", verbs: npmVerbs },
  pnpm: {
    valued: "CF",
    verbs: verbTable<Action>({
      harmless: `, ${registryVerbs}, licenses, bin, store, patch, peers, approve-builds, ignored-builds, cat-file,
        cat-index, find-hash, clean, purge, set-script, env list, env ls`,
      install: "add, install, i, install-test, it, link, ln",
      sync: "ci, clean-install, dedupe, prune, fetch, deploy, unlink, patch-commit, patch-remove",
      remove: "remove, rm, uninstall, un, uni",
      update: "update, up, upgrade",
      fetch: "dlx",
      create: "create",
      script: "run, run-script, exec, test, t, tst, start, stop, restart",
      prefix: "recursive, multi, m",
      unknown: "import, self-update, with, env, runtime, rt, store add",
    }),
  },
  yarn: {
    valued: "p",
    verbs: verbTable<Action>({
      harmless: `run, exec, node, test, start, audit, autoclean, bin, cache, check, config, constraints, explain, help,
        info, init, licenses, list, login, logout, npm, outdated, owner, pack, patch, publish, search, stage, tag, team,
        version, versions, why, workspaces list, workspaces info, plugin list, plugin runtime, global list, global bin,
        global dir, global remove`,
      install: ", add, install, global add",
      sync: "dedupe, link, unlink, rebuild, unplug, patch-commit, workspaces focus",
      remove: "remove",
      update: "up, upgrade, upgrade-interactive, global upgrade",
      fetch: "dlx",
      create: "create",
      prefix: "workspace, workspaces foreach, workspaces",
      unknown: "set, plugin, import, global, policies",
    }),
  },
  bun: {
    valued: "cFepr",
    verbs: verbTable<Action>({
      harmless: "audit, outdated, publish, pm, info, why, unlink, upgrade, help, completions, exec",
      install: "add, a, install, i",
      sync: "ci, link, patch, dedupe, prune, init",
      remove: "remove, rm, uninstall",
      update: "update",
      fetch: "x",
      create: "create, c",
      script: ", run, test, build, repl",
      unknown: "audit fix",
    }),
  },
  deno: {
    valued: "cLn",
    verbs: verbTable<Action>({
      harmless:
        ", fmt, lint, clean, completions, coverage, help, lsp, types, upgrade, audit, outdated, why, init",
      install: "add, install, i",
      sync: "ci",
      remove: "remove, uninstall",
      update: "update",
      fetch: "x",
      create: "create",
      script: "run, serve, task, test, bench, check, cache, compile, bundle, doc, info, eval, repl, publish",
    }),
  },
};

/** Each stands for a manager and one of its verbs. */
const runners = new Map<string, readonly [keyof typeof managers, string, string]>([
  ["npx", ["npm", "exec", "pcw"]],
  ["pnpx", ["pnpm", "dlx", ""]],
  ["pnx", ["pnpm", "dlx", ""]],
  ["bunx", ["bun", "x", "p"]],
  ["dx", ["deno", "x", "p"]],
]);

/** Options that make an install of a command that is otherwise harmless. */
function actionWithOptions(manager: string, verb: string, args: Arguments): Action | undefined {
  if (verb === "audit" && manager !== "npm" && args.has("fix")) return "unknown";
  if (manager === "deno" && verb === "outdated" && args.has("u", "update")) return "update";
  if (manager === "deno" && verb === "init" && args.has("npm", "jsr")) return "create";
  return undefined;
}

export function nodeCommandOf({ name, words }: Manager): NodeCommand {
  const [manager, given, letters] = runners.get(name) ?? [
    (name === "pn" ? "pnpm" : name) as keyof typeof managers,
  ];
  const { valued, verbs } = managers[manager];
  const syntax: Syntax = {
    valued: letters ?? valued,
    long: manager === "npm" ? long : long.filter((option) => option !== "workspace"),
  };
  const args = new Arguments(words);

  const first = given ?? args.next(syntax) ?? "";
  let verb = args.verb(verbs, syntax, manager === "npm" ? npmVerbOf(first) : first);
  while (verbs.get(verb) === "prefix") {
    if (verb === "workspace") args.next(syntax);
    // `yarn workspaces foreach -p` is a flag.
    verb = args.verb(verbs, { ...syntax, valued: manager === "yarn" ? "j" : valued });
  }

  const listed = verbs.get(verb);
  // What follows a program or a script are arguments of its own.
  const runs = listed === "fetch" || listed === "create" || listed === "script";
  const operands =
    listed === undefined ? [verb] : runs ? [args.next(syntax) ?? []].flat() : args.rest(syntax);
  const action = actionWithOptions(manager, verb, args) ?? listed;
  const packages = args.values("package", ...(syntax.valued.includes("p") ? ["p"] : []));
  const specs =
    action === "create"
      ? operands.map(initializerOf)
      : action === "fetch" && packages.length > 0
        ? packages
        : operands;
  const onlyPrints = args.has("h", "help", "version") || (verb === "" && args.has("v"));
  return {
    manager,
    verb,
    action: onlyPrints
      ? "harmless"
      : action === "create"
        ? "fetch"
        : action === "prefix"
          ? "unknown"
          : action,
    specs: specs.filter((spec) => !/^(true|false)$/.test(spec)),
    args,
    isGlobal:
      verb.startsWith("global ") || args.has("g", "global") || args.values("location").includes("global"),
  };
}
