// What uv, poetry, pdm and pipenv bring when they make an environment match a project.
import { installedIn, pythonOf } from "./environment.ts";
import { Lockfile } from "./lockfiles.ts";
import { mayApply } from "./markers.ts";
import { isSameVersion } from "./names.ts";
import { declaredBy, type Project, takenByRun, uvRequirements } from "./project.ts";
import { parseRequirement, type Requirement } from "./requirements.ts";
import type { PythonCommand } from "./verbs.ts";

function incidental(requirement: Requirement): Requirement {
  return { ...requirement, isIncidental: true };
}

function without(requirements: readonly Requirement[], others: readonly Requirement[]): Requirement[] {
  const names = new Set(others.map(({ name }) => name));
  return requirements.filter(({ name }) => !names.has(name));
}

export class Sync {
  readonly #command: PythonCommand;
  readonly #project: Project;
  readonly #lock: Lockfile;
  readonly #installed: ReadonlyMap<string, string>;
  readonly #overrides: readonly Requirement[];
  readonly #declared: readonly Requirement[];

  constructor(command: PythonCommand, project: Project) {
    this.#command = command;
    this.#project = project;
    this.#lock = new Lockfile(project.lockfile);
    this.#installed = installedIn(project.virtualEnvironment);
    this.#overrides = uvRequirements(project, command.manager, "override-dependencies");
    this.#declared = this.#overridden(declaredBy(project, command.manager));
  }

  /** `named` are the requirements on the command line, which take the place of the project's own. */
  requirements(named: readonly Requirement[]): Requirement[] {
    const { manager, verb, action, args } = this.#command;
    const locked = this.#lock.requirements;
    const upgraded = this.#upgraded(named);
    // `add` keeps a locked version that fits.
    const added =
      action === "add" ? named.filter((each) => each.range === "" || !this.#lock.meets(each)) : [];
    const replaced = [...upgraded, ...(action === "remove" ? named : added.filter(({ range }) => range))];
    const overrides = this.#overrides.filter(({ name }) => locked.some((each) => each.name === name));
    const unlocked = [...this.#declared, ...overrides].filter((each) => !this.#isSettled(each));
    const takesLockAsItIs = (verb === "sync" && manager !== "uv") || args.has("ignore-pipfile");
    const outdated = takesLockAsItIs
      ? []
      : unlocked.filter(({ marker, isIncidental }) => !marker && !isIncidental);
    const kept = without(locked, [...replaced, ...outdated]);
    const lacking = [...kept.filter((each) => !this.#isInstalled(each)), ...without(unlocked, replaced)];

    if (action === "run" && upgraded.length === 0 && this.#isInSync())
      return this.#leftOut(lacking).map(incidental);
    // Malware on disk must not stand in the way of the commands that remove or replace it.
    const present = action === "sync" ? kept.filter((each) => this.#isInstalled(each)) : [];
    return [
      ...[...added, ...upgraded].map((each) => this.#withIndex(each)),
      ...lacking,
      ...present.map(incidental),
    ];
  }

  #overridden(requirements: readonly Requirement[]): Requirement[] {
    return requirements.map((each) => this.#overrides.find(({ name }) => name === each.name) ?? each);
  }

  /** A name on the command line comes from where the project has it come from. */
  #withIndex(requirement: Requirement): Requirement {
    const known = [...this.#declared, ...this.#lock.requirements];
    return {
      ...requirement,
      index: known.find(({ name, index }) => name === requirement.name && index)?.index,
    };
  }

  #isInstalled({ name, locked }: Requirement): boolean {
    const version = this.#installed.get(name);
    return version !== undefined && (locked === undefined || isSameVersion(version, locked));
  }

  /** Whether the lockfile decides what this brings. It does for a project whose dependencies only a build would tell. */
  #isSettled(requirement: Requirement): boolean {
    const isComputed = this.#project.members.includes(requirement.name) && this.#lock.requirements.length > 0;
    return this.#command.args.has("frozen") || isComputed || this.#lock.meets(requirement);
  }

  #upgraded(named: readonly Requirement[]): Requirement[] {
    const { manager, action, args } = this.#command;
    const takesAll =
      args.has("U", "upgrade", "regenerate", "upgrade-group") || (action === "update" && named.length === 0);
    const chosen = manager === "uv" ? args.values("P", "upgrade-package") : [];
    return [
      ...(takesAll ? this.#lock.requirements.map((each) => ({ ...each, range: "", locked: undefined })) : []),
      ...chosen.map((text) => parseRequirement(text, this.#project.folder)),
      ...(action === "update" ? named : []),
    ].flatMap((each) => {
      const isFree = each.range !== "" || args.has("unconstrained");
      const limits = isFree ? [] : this.#declared.filter(({ name }) => name === each.name);
      return limits.length > 0 ? limits.map(({ range }) => ({ ...each, range })) : [each];
    });
  }

  /** Those that hold on this machine, and the locked packages that they need. */
  #here(requirements: readonly Requirement[]): { direct: Requirement[]; locked: Requirement[] } {
    const python = pythonOf(this.#project.virtualEnvironment);
    const direct = requirements.filter(
      ({ isIncidental, marker }) => !isIncidental && mayApply(marker, python),
    );
    return { direct, locked: this.#lock.neededBy(direct, python) };
  }

  /** Whether `uv run` would install nothing. */
  #isInSync(): boolean {
    if (this.#project.isScript || this.#installed.size === 0) return false;
    const { direct, locked } = this.#here(this.#overridden(takenByRun(this.#command, this.#project)));
    return direct.every((each) => this.#isSettled(each)) && locked.every((each) => this.#isInstalled(each));
  }

  /** What other extras and groups would bring, which is not what only other platforms need. */
  #leftOut(lacking: readonly Requirement[]): Requirement[] {
    const { direct, locked } = this.#here(this.#declared);
    const possible = new Set([...direct, ...locked, ...without(this.#lock.unreferenced(), this.#declared)]);
    return lacking.filter((each) => possible.has(each));
  }
}
