// What pip, pipx, uv, poetry, pipenv and pdm would install.
import { existsSync } from "node:fs";
import { basename, dirname, join } from "node:path";
import { inputRedirection, inputText } from "../../functors/shell/invocation.ts";
import { stringOf } from "../../json.ts";
import { expandHome, folderWith } from "../../paths.ts";
import type { Environment } from "../../protocol.ts";
import { pathOf } from "../../shell.ts";
import { tableAt } from "../files.ts";
import { existingDirectory, type Install, requireUnchanged, scriptText } from "../install.ts";
import type { Finding, Lookup } from "../model.ts";
import {
  activeEnvironment,
  installedIn,
  pinnedPython,
  pythonOf,
  usualPython,
  versionIn,
} from "./environment.ts";
import { Indexes, settingsNames } from "./indexes.ts";
import { isPylock, Lockfile, lockfileNames } from "./lockfiles.ts";
import { inlineMetadata, Manifests, readPyproject } from "./manifests.ts";
import { normalName } from "./names.ts";
import { type Project, projectAround, scriptProject, uvRequirements } from "./project.ts";
import {
  asPath,
  parseRequirement,
  type Requirement,
  type RequirementsFile,
  readRequirements,
} from "./requirements.ts";
import { Sync } from "./sync.ts";
import { type PythonCommand, pythonCommandOf } from "./verbs.ts";

/** One command, with the place and the variables that it runs with. */
class Reading {
  readonly #install: Install;
  readonly #command: PythonCommand;
  readonly #lookup: Lookup;
  readonly #environment: Environment;
  /** Where relative paths start, if that can be told. */
  readonly #place: string | undefined;
  readonly #manifests: Manifests;

  constructor(install: Install, command: PythonCommand, lookup: Lookup) {
    this.#install = install;
    this.#command = command;
    this.#lookup = lookup;
    this.#environment = { ...lookup.environment, ...install.variables };
    const moves = command.manager === "poetry" ? ["C", "directory"] : ["directory"];
    this.#place = command.args.directory(moves, install.cwd, lookup.home);
    this.#manifests = new Manifests(command.manager);
    for (const name of command.manager === "uv" ? ["frozen", "no-sync"] : []) {
      const value = this.#environment[`UV_${name.replace("-", "_").toUpperCase()}`] ?? "";
      if (/^(1|true|yes|on)$/i.test(value)) command.args.options.push({ name, end: 0 });
    }
  }

  findings(): Finding[] {
    const { manager, action, args } = this.#command;
    const script = this.#script();
    const project = script ?? this.#project();
    const files = this.#files();
    const named = this.#named();
    const listed = [...(script && action === "tool" ? [] : named), ...files.requirements];
    const own = args.has("no-deps") ? listed.filter(({ path }) => !path) : this.#manifests.expand(listed);
    const requirements = [
      ...(project ? new Sync(this.#command, project).requirements(action === "run" ? [] : own) : []),
      ...((project && action !== "run") || action === "remove" ? [] : own),
      ...this.#manifests.expand(this.#beside()),
    ];
    if (requirements.length === 0) return [];
    if (args.values("resolution").some((how) => how !== "highest"))
      throw new Error("it takes the lowest versions");

    requireUnchanged(this.#install, settingsNames);
    const cwd = project?.folder ?? this.#place ?? "/";
    const local = manager === "uv" && action !== "tool" ? folderWith(".venv", cwd) : undefined;
    const active = activeEnvironment(this.#install, this.#lookup) ?? (local && join(local, ".venv"));
    const virtualEnvironment = project ? project.virtualEnvironment : active;
    const options = [...args.options, ...files.options];
    const { home, configuration } = this.#lookup;
    const context = { manager, options, environment: this.#environment, cwd, home, virtualEnvironment };
    const indexes = new Indexes({ ...context, script: script?.manifest }, configuration.pypiUrl);
    const isOffline =
      options.some(({ name }) => name === "no-index") &&
      !args.values("f", "find-links").some((link) => link.includes("://"));
    const installed = installedIn(project?.virtualEnvironment);
    const prerelease = options.some(
      ({ name, value }) =>
        ["pre", "allow-prereleases"].includes(name) || (name === "prerelease" && value === "allow"),
    );
    let version: Promise<string | undefined> | undefined;
    const python = (): Promise<string | undefined> => {
      version ??= this.#python(project, virtualEnvironment, cwd);
      return version;
    };
    const limits = [
      ...files.constraints,
      ...(project ? uvRequirements(project, manager, "constraint-dependencies") : []),
    ];

    return requirements.flatMap(({ name, range, locked, index, problem, isIncidental }): Finding[] => {
      if (isOffline && !problem && !index) return [];
      const cause = problem ?? indexes.obstacle(index);
      if (cause !== undefined) return isIncidental ? [] : [{ subject: name, cause }];
      const common = { ecosystem: "PyPI", name, isIncidental } as const;
      if (locked !== undefined) return [{ ...common, version: locked }];
      const ranges = [range, ...limits.filter((limit) => limit.name === name).map((limit) => limit.range)];
      return [
        {
          ...common,
          range: ranges.filter(Boolean).join(","),
          prerelease,
          python,
          present: installed.get(name),
        },
      ];
    });
  }

  #path(word: string): string {
    const file =
      word === "-" || word.includes("://") ? undefined : pathOf(word, this.#place, this.#lookup.home);
    if (file === undefined || file.startsWith("/dev/")) throw new Error(`${word} cannot be read in advance`);
    return file;
  }

  #parse(text: string): Requirement {
    const requirement = parseRequirement(expandHome(text, this.#lookup.home), this.#place ?? "/");
    if (requirement.path === undefined) return requirement;
    if (!/^[/~]/.test(text)) existingDirectory(this.#place);
    requireUnchanged(this.#install, ["pyproject.toml", "setup.py", "setup.cfg"]);
    return requirement;
  }

  /** The script with inline metadata that the command runs or syncs, which then takes the project's place. */
  #script(): Project | undefined {
    const { manager, action, operands, args } = this.#command;
    const runs = action === "run" || (action === "tool" && manager === "pipx" && !args.has("spec"));
    const [operand = ""] = operands;
    if (runs && operand === "-") {
      const { command } = this.#install;
      const text = inputText(command);
      if (text === undefined && (inputRedirection(command) || command.upstream.length > 0))
        this.#path(operand);
      const metadata = inlineMetadata("the script", text ?? "");
      return metadata && scriptProject(this.#path("stdin"), metadata);
    }
    const isScript =
      runs &&
      !args.has("m", "module") &&
      (/\.pyw?$|:\/\//.test(operand) || args.has("s", "script", "gui-script"));
    const word = args.values("script", "requirements-from-script")[0] ?? (isScript ? operand : undefined);
    if (word === undefined) return undefined;
    const file = this.#path(word);
    const metadata = inlineMetadata(file, scriptText(this.#install, file));
    // pipx takes the name of no file for that of a package.
    const standsAlone = !runs || (action === "tool" && existsSync(file));
    return metadata || standsAlone ? scriptProject(file, metadata ?? {}) : undefined;
  }

  #project(): Project | undefined {
    const { manager, action, args } = this.#command;
    const { UV_PROJECT: named } = this.#environment;
    const skipsSync = manager !== "uv" || args.has("no-sync", "no-project");
    if (!["add", "remove", "sync", "update", "run"].includes(action) || (action === "run" && skipsSync))
      return undefined;
    const { home } = this.#lookup;
    const start = manager === "uv" && named ? pathOf(named, this.#place, home) : this.#place;
    const place = args.directory(["project", ...({ poetry: ["P"], pdm: ["p"] }[manager] ?? [])], start, home);
    // As after `uv init app && cd app`.
    if (action === "add" && this.#command.operands.length > 0 && place && !existsSync(place))
      return undefined;
    requireUnchanged(this.#install, ["pyproject.toml", "Pipfile", ...lockfileNames]);
    const active = activeEnvironment(this.#install, this.#lookup);
    return projectAround(this.#command, existingDirectory(place), this.#environment, active);
  }

  #named(): Requirement[] {
    const { action, operands, args } = this.#command;
    const from = args.values("from", "spec");
    const words = ["run", "files", "build", "sync"].includes(action) ? [] : from.length > 0 ? from : operands;
    // `uvx python` runs an interpreter.
    const packages = words.filter((word) => action !== "tool" || !/^python[\d.]*(@|$)/.test(word));
    return [...packages, ...args.values("e", "editable").map(asPath)].map((text) => this.#parse(text));
  }

  /** What the command brings besides its operands and its project. */
  #beside(): Requirement[] {
    const { manager, action, operands, args } = this.#command;
    if (action === "build") return this.#manifests.buildRequirements(this.#path(operands[0] ?? "."));
    if (args.has("pip-args")) throw new Error("it hands pip arguments of its own");
    const lists =
      manager === "uv" || manager === "pipx"
        ? args.values("with", "w", "preinstall", "with-executables-from")
        : [];
    const texts = [
      ...lists.flatMap((list) => list.split(/,(?=[a-z])(?![^[]*\])/i)),
      ...args.values("with-editable").map(asPath),
    ];
    const groups = (action === "install" || action === "files" ? args.values("group") : []).flatMap(
      (group) => {
        const [name = "", file = "pyproject.toml"] = group.split(":").reverse();
        const folder = dirname(this.#unchanged(file));
        return this.#manifests.declaredIn(folder, { main: false, extras: [], groups: [normalName(name)] });
      },
    );
    return [...texts.map((text) => this.#parse(text)), ...groups];
  }

  #unchanged(word: string): string {
    const file = this.#path(word);
    requireUnchanged(this.#install, [file]);
    if (!existsSync(file)) throw new Error(`${file} does not exist`);
    return file;
  }

  #readFile(word: string): RequirementsFile {
    const { args } = this.#command;
    const file = this.#unchanged(word);
    const only = (requirements: readonly Requirement[]): RequirementsFile => ({
      requirements: [...requirements],
      constraints: [],
      options: [],
    });
    if (isPylock(file)) return only(new Lockfile(file).requirements);
    if (/^(pyproject\.toml|setup\.(py|cfg))$/.test(basename(file))) {
      const extras = args.has("all-extras")
        ? "all"
        : args
            .values("extra")
            .flatMap((list) => list.split(","))
            .map(normalName);
      return only(this.#manifests.declaredIn(dirname(file), { main: true, extras, groups: [] }));
    }
    if (!file.endsWith(".py")) return readRequirements(file, this.#place ?? "/");
    const script = inlineMetadata(file, scriptText(this.#install, file)) ?? {};
    return only(this.#manifests.declaredIn(dirname(file), { main: true, extras: [], groups: [] }, script));
  }

  #files(): RequirementsFile {
    const { manager, action, operands, args } = this.#command;
    const variable = (name: string): string[] =>
      this.#environment[`${manager.toUpperCase()}_${name}`]?.match(/\S+/g) ?? [];
    const usual = this.#install.manager.name === "pip-sync" ? "requirements.txt" : "requirements.in";
    const given =
      action !== "files" ? [] : operands.length === 0 && manager === "pip-tools" ? [usual] : operands;
    const words = [
      ...given,
      ...args.values("r", "requirement", "requirements", "with-requirements"),
      ...variable("REQUIREMENT"),
    ];
    const listed = words.map((word) => this.#readFile(word));
    const limits = [
      ...(manager === "pdm" ? [] : args.values("c", "constraint", "constraints")),
      ...variable("CONSTRAINT"),
    ];
    const limiting = limits.map((word) => this.#readFile(word));
    return {
      requirements: listed.flatMap(({ requirements }) => requirements),
      constraints: [
        ...limiting.flatMap(({ requirements }) => requirements),
        ...listed.flatMap(({ constraints }) => constraints),
      ],
      options: [...listed, ...limiting].flatMap(({ options }) => options),
    };
  }

  async #python(
    project: Project | undefined,
    virtualEnvironment: string | undefined,
    cwd: string,
  ): Promise<string | undefined> {
    const { manager, args } = this.#command;
    const demand =
      tableAt(project?.manifest, "project")["requires-python"] ??
      tableAt(project?.manifest, "tool", "poetry", "dependencies").python;
    // These two choose one version for every Python that the project supports.
    const oldest = manager === "poetry" || manager === "pdm" ? versionIn(stringOf(demand)) : undefined;
    const [asked] = args.values("python-version", "python", ...(manager === "uv" ? ["p"] : []));
    const askedPath = asked?.includes("/") ? pathOf(asked, this.#place, this.#lookup.home) : undefined;
    return (
      oldest ??
      pythonOf(askedPath?.replace(/\/bin\/[^/]+$/, "")) ??
      versionIn(asked) ??
      versionIn(this.#install.command.name) ??
      pythonOf(virtualEnvironment) ??
      (manager === "uv" ? pinnedPython(cwd) : undefined) ??
      usualPython(existsSync(cwd) ? cwd : "/", this.#lookup)
    );
  }
}

function isPdmScript(word: string, cwd: string | undefined): boolean {
  const folder = cwd && folderWith("pyproject.toml", cwd);
  return Object.hasOwn(tableAt(folder && readPyproject(folder), "tool", "pdm", "scripts"), word);
}

export function pythonFindings(install: Install, lookup: Lookup): Finding[] {
  const command = pythonCommandOf(install.manager, (word) => isPdmScript(word, install.cwd));
  return command.action === "harmless" ? [] : new Reading(install, command, lookup).findings();
}
