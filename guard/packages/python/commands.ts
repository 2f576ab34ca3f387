// What pip, pipx and uv would install.

import { folderWith } from "../../paths.ts";
import { pathOf } from "../../shell.ts";
import { Arguments, type Syntax } from "../arguments.ts";
import { existingDirectory, type Install, requireUnchanged } from "../install.ts";
import type { Finding, Lookup } from "../model.ts";
import { otherIndex, readRequirements, uvProject, wantedBy } from "./requirements.ts";

const indexOptions = ["i", "f", "index-url", "extra-index-url", "index", "default-index", "find-links"];
const indexVariables = /^(PIP|UV)_(EXTRA_INDEX_URL|INDEX_URL|INDEX|DEFAULT_INDEX|FIND_LINKS)$/;

const syntax: Syntax = {
  valued: "rceiftpwCPb",
  long: `requirement requirements constraint constraints editable index-url extra-index-url index default-index
    find-links target root prefix src platform python python-version python-platform implementation abi
    upgrade-strategy config-settings config-setting global-option no-binary only-binary progress-bar report proxy
    retries timeout exists-action trusted-host cert client-cert cache-dir log root-user-action use-feature
    use-deprecated keyring-provider group only-group no-group extra no-extra optional package directory project
    config-file color from with with-requirements with-editable spec pip-args suffix override overrides
    exclude-newer resolution prerelease link-mode index-strategy upgrade-package reinstall-package
    refresh-package no-install-package env-file script marker tag branch rev bounds`.split(/\s+/),
};

/** The operands that name packages, if the command installs; and whether it syncs a uv project. */
function readCommand(
  name: string,
  args: Arguments,
): { named: string[]; syncs?: "always" | "once" } | undefined {
  const toolToRun = (): { named: string[] } => {
    const tool = args.next(syntax);
    const from = args.values("from", "spec");
    return { named: from.length > 0 || tool === undefined ? from : [tool] };
  };
  if (name === "uvx") return toolToRun();
  let verb = `${name.replace(/[\d.]+$/, "")} ${args.next(syntax)}`;
  if (verb === "uv pip" || verb === "uv tool") verb += ` ${args.next(syntax)}`;
  if (["pipx run", "uv tool run"].includes(verb)) return toolToRun();
  if (["pip install", "pipx install", "uv pip install", "uv tool install", "uv add"].includes(verb)) {
    return { named: args.rest(syntax) };
  }
  if (["pipx upgrade", "uv tool upgrade"].includes(verb)) return { named: args.rest(syntax) };
  if (verb === "pipx inject") return { named: args.rest(syntax).slice(1) };
  if (verb === "uv pip sync") {
    for (const value of args.rest(syntax)) args.options.push({ name: "r", value, end: 0 });
    return { named: [] };
  }
  if (verb !== "uv sync" && verb !== "uv run") return undefined;
  args.next(syntax);
  if (verb === "uv sync") return { named: [], syncs: "always" };
  return args.has("no-sync", "no-project") ? { named: [] } : { named: [], syncs: "once" };
}

/** The name and arguments of the Python installer that a command runs, if any. */
function installerOf({ command }: Install): { name: string; args: Arguments } | undefined {
  const installer = /^(pip[\d.]*|pipx|uvx?)$/;
  if (installer.test(command.name)) return { name: command.name, args: new Arguments(command.words) };
  const runsModule = /^(python[\d.]*|py|pypy[\d.]*)$/.test(command.name);
  const words = runsModule ? command.words : [];
  const at = words.findIndex(({ value }) => /^-[a-zA-Z]*m/.test(value));
  const attached = /^-[a-zA-Z]*?m(.*)$/.exec(words[at]?.value ?? "")?.[1];
  const name = attached || words[at + 1]?.value;
  if (at < 0 || name === undefined || !installer.test(name)) return undefined;
  return { name, args: new Arguments(words.slice(at + (attached ? 1 : 2))) };
}

export function pythonFindings(install: Install, { configuration: { pypiUrl }, home }: Lookup): Finding[] {
  const installer = installerOf(install);
  const read = installer && readCommand(installer.name, installer.args);
  if (!installer || !read || installer.args.has("h", "help", "no-index")) return [];
  const { args } = installer;
  const cwd = args.directory(["directory", "project"], install.cwd, home);
  const filesOf = (...options: string[]): string[] =>
    args.values(...options).map((word) => {
      const file = word === "-" || word.includes("://") ? undefined : pathOf(word, cwd, home);
      if (file === undefined || file.startsWith("/dev/"))
        throw new Error(`${word} cannot be read in advance`);
      requireUnchanged(install, [file]);
      return file;
    });

  const listed = filesOf("r", "requirement", "requirements", "with-requirements").map((file) =>
    readRequirements(file, pypiUrl),
  );
  const extras = args.values("w", "with").flatMap((list) => list.split(/,(?=[a-z])(?![^[]*\])/i));
  const remote = args.values("e", "editable").filter((path) => path.includes("://"));
  const variables = Object.entries(install.variables).filter(([name]) => indexVariables.test(name));
  const indexes = [...args.values(...indexOptions), ...variables.map(([, url = ""]) => url)];
  const findings = [
    ...[...read.named, ...extras, ...remote].flatMap(wantedBy),
    ...listed.flatMap(({ wanted }) => wanted),
    ...indexes.flatMap((index) => otherIndex(install.label, index, pypiUrl)),
  ];
  // `uv run` installs the project only while it has no environment.
  if (read.syncs === "always" || (read.syncs === "once" && cwd && !folderWith(".venv", cwd))) {
    requireUnchanged(install, ["pyproject.toml", "uv.lock"]);
    findings.push(...uvProject(existingDirectory(cwd), pypiUrl, args.has("U", "upgrade")));
    findings.push(...args.values("P", "upgrade-package").flatMap(wantedBy));
  }

  const limits = [
    ...filesOf("c", "constraint", "constraints"),
    ...listed.flatMap(({ constraints }) => constraints),
  ]
    .flatMap((file) => readRequirements(file, pypiUrl).wanted)
    .filter((limit) => "range" in limit);
  const prerelease = args.has("pre") || args.values("prerelease").includes("allow");
  return findings.map((finding) => {
    if (!("range" in finding)) return finding;
    const ranges = [finding, ...limits.filter(({ name }) => name === finding.name)].map(({ range }) => range);
    return { ...finding, range: ranges.filter(Boolean).join(","), prerelease };
  });
}
