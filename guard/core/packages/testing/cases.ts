// Installs that are judged against the mocks, and that the real managers are asked to confirm.
import type { Files } from "./projects.ts";
import { backend } from "./shelf.ts";

/** A command, what is special about its project, the malware that it brings if any, and the project. */
export type Case = readonly [command: string, about: string, brings: string | undefined, files: Files];

export function manifest(dependencies: object = {}, fields: object = {}): Files {
  return { "package.json": { name: "app", version: "1.0.0", private: true, dependencies, ...fields } };
}

export function pyproject(dependencies: readonly string[] = [], more = "", name = "app"): string {
  return `[project]\nname = "${name}"\nversion = "1.0"\nrequires-python = ">=3.9"\ndependencies = ${JSON.stringify(dependencies)}\n${more}\n`;
}

export function poetry(dependencies: string, more = ""): Files {
  const source = '[[tool.poetry.source]]\nname = "mock"\nurl = "$PYPI/simple"\npriority = "primary"';
  return {
    "pyproject.toml": `[tool.poetry]\npackage-mode = false\n${source}\n[tool.poetry.dependencies]\npython = "^3.9"\n${dependencies}\n${more}\n`,
  };
}

export function pipfile(tables: string): Files {
  return { Pipfile: `[[source]]\nname = "mock"\nurl = "$PYPI/simple"\nverify_ssl = false\n${tables}\n` };
}

export function pdm(dependencies: readonly string[], more = ""): Files {
  return { "pyproject.toml": pyproject(dependencies, `${more}\n[tool.pdm]\ndistribution = false`) };
}

const built = '[build-system]\nrequires = []\nbuild-backend = "backend"\nbackend-path = ["."]';
const extras: Files = {
  "backend.py": backend,
  "pyproject.toml": pyproject(
    ["sound"],
    `[project.optional-dependencies]\ndev = ["app[test]"]\ntest = ["bad"]\n${built}`,
  ),
};
const groups: Files = {
  "pyproject.toml": pyproject(
    [],
    '[dependency-groups]\ndev = [{ include-group = "test" }]\ntest = ["bad"]\ndocs = ["sound"]',
  ),
};
const script: Files = { "tool.py": '# /// script\n# dependencies = [\n#   "bad",\n# ]\n# ///\n' };
const uvWorkspace: Files = {
  "pyproject.toml": pyproject(
    ["member"],
    '[tool.uv.workspace]\nmembers = ["libs/*"]\n[tool.uv.sources]\nmember = { workspace = true }',
  ),
  "libs/member/pyproject.toml": pyproject(["bad"], built, "member"),
  "libs/member/backend.py": backend,
};

const member = (dependencies: object): Files => ({
  "packages/a/package.json": { name: "a", version: "1.0.0", dependencies },
});
const pnpmWorkspace = (dependencies: object, more = ""): Files => ({
  ...manifest(),
  ...member(dependencies),
  "pnpm-workspace.yaml": `packages:\n  - packages/*\n${more}`,
});
const lockedAtFirst: Files = {
  ...manifest({ turned: "^1" }),
  "package-lock.json": {
    lockfileVersion: 3,
    packages: { "": { dependencies: { turned: "^1" } }, "node_modules/turned": { version: "1.0.0" } },
  },
};
const [bad, badWheel] = ["bad@1.0.0", "bad@1.0"];

export const cases: readonly Case[] = [
  ["npm audit fix", "the fix is malware", "turned@1.1.0", lockedAtFirst],
  ["npm audit --audit-level=none", "the fix is malware", undefined, lockedAtFirst],
  ["npm ci", "a sound version is locked", undefined, lockedAtFirst],
  ["npm upd", "a sound version is locked", "turned@1.1.0", lockedAtFirst],
  ["npm u turned", "a sound version is locked", "turned@1.1.0", lockedAtFirst],
  ["npm dedupe", "it is declared", bad, manifest({ above: "^1" })],
  ["npm ded", "it is declared", bad, manifest({ bad: "^1" })],
  ["npm prune", "it is declared", bad, manifest({ bad: "^1" })],
  ["npm uninstall sound", "it is declared", bad, manifest({ sound: "^1", bad: "^1" })],
  ["npm unin bad", "it is declared", undefined, manifest({ sound: "^1", bad: "^1" })],
  ["npm link bad", "it is named", bad, manifest()],
  ["npm installTest bad", "it is named", bad, manifest({}, { scripts: { test: "true" } })],
  ["npm exe -y bad", "it is named", bad, manifest()],
  ["npm test", "it is declared", undefined, manifest({ bad: "^1" }, { scripts: { test: "true" } })],

  ["pnpm install", "a member declares it", bad, pnpmWorkspace({ bad: "^1" })],
  [
    "pnpm install",
    "the catalog has it",
    "turned@1.1.0",
    pnpmWorkspace({ turned: "catalog:" }, "catalog:\n  turned: ^1\n"),
  ],
  [
    "pnpm -r install",
    "a named catalog pins a sound version",
    undefined,
    pnpmWorkspace(
      { turned: "catalog:old" },
      "catalog:\n  turned: ^1\ncatalogs:\n  old:\n    turned: 1.0.0\n",
    ),
  ],
  [
    "pnpm install",
    "an override brings it",
    bad,
    pnpmWorkspace({ sound: "^1" }, "overrides:\n  sound: npm:bad@1.0.0\n"),
  ],
  ["pnpm add sound", "it is declared", bad, manifest({ bad: "^1" })],
  ["pnpm remove sound", "it is declared", bad, manifest({ sound: "^1", bad: "^1" })],
  ["pnpm dedupe", "it is declared", bad, manifest({ bad: "^1" })],
  ["pnpm build", "it is declared and missing", bad, manifest({ bad: "^1" }, { scripts: { build: "true" } })],
  ["pnx bad", "it is named", bad, {}],
  ["pn add bad", "it is named", bad, manifest()],

  [
    "yarn",
    "a member declares it",
    bad,
    { ...manifest({}, { workspaces: ["packages/*"] }), ...member({ bad: "^1" }) },
  ],
  ["yarn add sound", "it is declared", bad, manifest({ bad: "^1" })],
  [
    "yarn install",
    "a resolution brings it",
    "turned@1.1.0",
    manifest({ above: "^1" }, { resolutions: { bad: "npm:turned@1.1.0" } }),
  ],

  [
    "bun install",
    "the catalog has it",
    bad,
    {
      ...manifest({}, { workspaces: { packages: ["packages/*"], catalog: { bad: "^1" } } }),
      ...member({ bad: "catalog:" }),
    },
  ],
  ["bun main.ts", "it is imported, with no node_modules", bad, { "main.ts": 'import "bad";\n' }],

  ["deno add npm:bad", "it is named", bad, { "deno.json": {} }],
  ["deno install", "the import map has it", bad, { "deno.json": { imports: { good: "npm:bad@^1" } } }],
  ["deno install", "package.json declares it", bad, manifest({ bad: "^1" })],
  ["deno run -A npm:bad", "it is named", bad, {}],
  [
    "deno run main.ts",
    "a module imports it",
    bad,
    { "main.ts": 'import "./lib.ts";\n', "lib.ts": 'import "npm:bad@1";\n' },
  ],
  ["deno run main.ts", "it imports a sound package", undefined, { "main.ts": 'import "npm:sound";\n' }],

  ["pip install -e '.[dev]'", "an extra of an extra has it", badWheel, extras],
  ["pip install .", "only an extra has it", undefined, extras],
  ["pip install -r all.txt", "a file names the extra", badWheel, { ...extras, "all.txt": "-e .[test]\n" }],
  ["pip install --group dev", "an included group has it", badWheel, groups],
  ["pip install --group pyproject.toml:docs", "another group has it", undefined, groups],
  ["pip install --requirements-from-script tool.py", "the script declares it", badWheel, script],
  ["pip install picky", "the newest needs a later Python", "picky@1.0", {}],

  [
    "uv run python -V",
    "there is a .venv",
    badWheel,
    { "pyproject.toml": pyproject(["bad"]), ".venv/.keep": "" },
  ],
  ["uv run --no-sync python -V", "it is declared", undefined, { "pyproject.toml": pyproject(["bad"]) }],
  ["uv run tool.py", "the script declares it", badWheel, script],
  ["uv sync --script tool.py", "the script declares it", badWheel, script],
  ["uv sync", "a group has it", badWheel, groups],
  ["uv sync", "a member declares it", badWheel, uvWorkspace],
  ["uv add sound", "it is declared", badWheel, { "pyproject.toml": pyproject(["bad"]) }],
  ["uv remove sound", "it is declared", badWheel, { "pyproject.toml": pyproject(["sound", "bad"]) }],
  ["uv remove bad", "it is declared", undefined, { "pyproject.toml": pyproject(["sound", "bad"]) }],
  ["uv pip install -e '.[dev]'", "an extra has it", badWheel, extras],
  ["uv pip install -r pyproject.toml --extra test", "an extra has it", badWheel, extras],
  ["uv pip install --group test", "a group has it", badWheel, groups],
  ["uv pip install picky", "the newest needs a later Python", "picky@1.0", {}],

  ["poetry add bad@^1.0", "it is named", badWheel, poetry("")],
  ["poetry install", "a caret allows it", "turned@1.1", poetry('turned = "^1.0"')],
  ["poetry install", "a tilde rules it out", undefined, poetry('turned = "~1.0"')],
  [
    "poetry install",
    "a group has it",
    badWheel,
    poetry("", '[tool.poetry.group.dev.dependencies]\nbad = { version = "*" }'),
  ],
  ["poetry run python -V", "it is declared", undefined, poetry('bad = "*"')],

  ["pipenv install bad", "it is named", badWheel, pipfile("[packages]")],
  ["pipenv install --dev", "it is declared", badWheel, pipfile('[dev-packages]\nbad = "*"')],
  ["pipenv install", "a sound version is pinned", undefined, pipfile('[packages]\nturned = "==1.0"')],

  ["pdm add bad", "it is named", badWheel, pdm([])],
  ["pdm install", "a group has it", badWheel, pdm([], '[dependency-groups]\ntest = ["bad"]')],
  ["pdm run tool.py", "the script declares it", badWheel, { ...pdm([]), ...script }],
];
