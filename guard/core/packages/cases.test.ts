import { describe, expect, test } from "vitest";
import { sharedSandbox } from "../../testing/scoped.ts";
import { cases, manifest, pdm, pipfile, poetry, pyproject } from "./testing/cases.ts";
import { type Files, projectIn, savedOnWindows } from "./testing/projects.ts";
import { stock } from "./testing/shelf.ts";

const sandbox = await sharedSandbox({ ruleOn: ["supply_chain"] });
const { npm, pypi, osv } = sandbox;
stock(sandbox);
npm.publish("young@1.0.0", 1);
pypi.publish("young@1.0", 1);

const requests = () => npm.paths.length + pypi.paths.length + osv.paths.length;

async function expectBrings(command: string, brings: string | undefined, files: Files) {
  // npm reads its own files.
  for (const saved of command.startsWith("npm") ? [files] : [files, savedOnWindows(files)]) {
    const { decision, reason } = await projectIn(sandbox, saved).judge(command);
    expect([decision, reason]).toEqual(
      brings ? ["deny", expect.stringContaining(`${brings} is known`)] : ["pass", ""],
    );
    expect(reason).not.toContain("skipped");
  }
}

function uvLock(...entries: string[]): string {
  return entries
    .map((entry) => {
      const [, name, version, more = ""] = /^(\S+)@(\S+)(.*)$/s.exec(entry) ?? [];
      return `[[package]]\nname = "${name}"\nversion = "${version}"\nsource = { registry = "https://pypi.org/simple" }\n${more}\n`;
    })
    .join("");
}

function venv(...installed: string[]): Files {
  const records = installed.map((each) => [
    `.venv/lib/python3.12/site-packages/${each}.dist-info/RECORD`,
    "",
  ]);
  return { ".venv/pyvenv.cfg": "version_info = 3.12.1\n", ...Object.fromEntries(records) };
}

test.for(cases)("%s, where %s", ([command, , brings, files]) => expectBrings(command, brings, files));

describe("lockfiles", () => {
  const listed = '[[package]]\nname = "bad"\nversion = "1.0"\n';
  const pylock = { "pylock.toml": 'lock-version = "1.0"\n[[packages]]\nname = "bad"\nversion = "1.0"\n' };
  const firstLocked = { "uv.lock": uvLock("turned@1.0"), ...venv("turned-1.0") };
  const pnpmLock = { "pnpm-lock.yaml": "packages:\n  turned@1.0.0: {}\n" };

  test.for<[string, string | undefined, Files]>([
    ["pip install -r pylock.toml", "bad@1.0", pylock],
    ["uv pip sync pylock.toml", "bad@1.0", pylock],
    ["poetry sync", "bad@1.0", { ...poetry(""), "poetry.lock": listed }],
    ["pdm sync", "bad@1.0", { ...pdm([]), "pdm.lock": listed }],
    ["pdm sync", "turned@1.1", { ...pdm(["turned==1.0"]), "pdm.lock": uvLock("turned@1.1") }],
    [
      "pipenv sync",
      "bad@1.0",
      { ...pipfile(""), "Pipfile.lock": { default: { bad: { version: "==1.0" } } } },
    ],
    ["deno install", "bad@1.0.0", { "deno.json": {}, "deno.lock": { npm: { "bad@1.0.0_sound@1.0.0": {} } } }],
    ["uv sync", "turned@1.1", { ...firstLocked, "pyproject.toml": pyproject(["turned==1.1"]) }],
    ["uv run pytest", "turned@1.1", { ...firstLocked, "pyproject.toml": pyproject(["turned>1.0"]) }],
    ["uv sync --frozen", undefined, { ...firstLocked, "pyproject.toml": pyproject(["turned==1.1"]) }],
    ["uv lock -P turned", "turned@1.1", { ...firstLocked, "pyproject.toml": pyproject(["turned"]) }],
    ["uv sync -U", undefined, { ...firstLocked, "pyproject.toml": pyproject(["turned<1.1"]) }],
    [
      "uv add turned==1.0",
      undefined,
      { "uv.lock": uvLock("turned@1.1"), "pyproject.toml": pyproject(["turned"]) },
    ],
    ["pnpm install", "turned@1.1.0", { ...pnpmLock, ...manifest({ turned: "1.1.0" }) }],
    ["pnpm up", "turned@1.1.0", { ...pnpmLock, ...manifest({ turned: "^1" }) }],
    ["pnpm up", undefined, { ...pnpmLock, ...manifest({ turned: "~1.0" }) }],
    ["pnpm up --latest", "turned@1.1.0", { ...pnpmLock, ...manifest({ turned: "~1.0" }) }],
  ])("%s brings %s (%#)", ([command, brings, files]) => expectBrings(command, brings, files));
});

describe("everyday work", () => {
  const windowsOnly =
    "dependencies = [{ name = \"young\", marker = \"sys_platform == 'win32' or python_full_version < '3.10'\" }]";
  const inSync: Files = {
    ...manifest({ sound: "^1" }, { scripts: { "gen-docs": "true" } }),
    "node_modules/sound/package.json": { version: "1.0.0" },
    "node_modules/.bin/vitest": "",
    "pnpm-lock.yaml": "packages:\n  sound@1.0.0: {}\n  young@1.0.0: {os: [aix]}\n",
    "node_modules/.pnpm/lock.yaml": "packages:\n  sound@1.0.0: {}\n  young@1.0.0: {os: [aix]}\n",
    "pyproject.toml": pyproject(["sound"], '[build-system]\nrequires = ["hatchling"]'),
    "uv.lock": uvLock(`sound@1.0\n${windowsOnly}`, "young@1.0"),
    ...venv("sound-1.0"),
    "main.py": "print(1)\n",
  };

  test("passes with no look-up in a project that is in sync", async () => {
    const commands =
      `npm test; npm t; npm run build -- --watch; npm ls; npm view bad; npm -v; npm audit --json
      npm init -y; npm version patch; npm i bad --dry-run; npm rm -g bad; npx vitest run; pnpm build; pnpm gen-docs
      pnpm -r --filter app test; pnpm vitest run; pnpm exec vitest; pnpm --version; pnpm why bad; yarn build; yarn -v
      yarn workspace app gen-docs; yarn workspaces foreach -Ap run build; bun test; bun run build; bun main.ts
      deno fmt; deno task dev; deno test -A; uv run pytest -x --with bad; uv run main.py; uv run python -m pytest
      uv run --frozen ruff check; uv pip list; uv venv; uv --version; uv tree; uv python list; pip list; pip --version
      python3 -m pip show bad; pip uninstall -y bad; pip install --help; poetry run pytest; poetry show; pipenv run pytest
      pdm run pytest; pipx list; python3 main.py -m pip install bad; cargo build --release; cargo +nightly test
      cargo --version; go test ./...; go run ./cmd/app a@b; go mod tidy; go install ./cmd/app; bundle exec rspec
      conda env list; apt-get install jq; brew install yarn; mystery npm rocks`.split(/\s*[;\n]\s*/);
    const { judge } = projectIn(sandbox, inSync);
    const before = requests();
    for (const command of [
      ...commands,
      "cat > a.py <<EOF\nprint(1)\nEOF\nuv run a.py",
      "grep -i x pyproject.toml; uv run a",
    ]) {
      expect([command, (await judge(command)).reason]).toEqual([command, ""]);
    }
    expect(requests()).toBe(before);
  });

  test("`uv run` minds a young package only if it takes it, and malware even if it does not", async () => {
    const withExtra = (name: string) =>
      projectIn(sandbox, {
        ...venv("sound-1.0"),
        "pyproject.toml": pyproject(["sound"], `[project.optional-dependencies]\nmore = ["${name}"]`),
        "uv.lock": uvLock("sound@1.0", `${name}@1.0`),
      });
    osv.breakWith("error");
    expect((await withExtra("young").judge("uv run pytest")).decision).toBe("pass");
    osv.breakWith();
    expect((await withExtra("young").judge("uv run --extra more pytest")).reason).toContain(
      "young@1.0 is 1 day old",
    );
    expect((await withExtra("bad").judge("uv run pytest")).decision).toBe("deny");
  });

  test("`uv run` judges what a locked package has come to need", async () => {
    const lock = uvLock('sound@1.0\ndependencies = [{ name = "young" }]', "young@1.0");
    const { reason } = await projectIn(sandbox, { ...inSync, "uv.lock": lock }).judge("uv run pytest");
    expect(reason).toContain("young@1.0 is 1 day old");
  });

  test("a locked package that this machine does not take, or has already, is no reason to ask", async () => {
    const berry = (more: string) =>
      `__metadata:\n  version: 8\n"young@npm:^1":\n  resolution: "young@npm:1.0.0"\n${more}`;
    const archive =
      '"packageLocation": "../.yarn/berry/cache/young-npm-1.0.0-0123456789-10c0.zip/node_modules/young/"';
    const judged = async (command: string, files: Files) =>
      (await projectIn(sandbox, { ...manifest(), ...files }).judge(command)).decision;
    expect(await judged("pnpm add sound", inSync)).toBe("pass");
    expect(await judged("yarn add sound", { "yarn.lock": berry("") })).toBe("ask");
    expect(await judged("yarn add sound", { "yarn.lock": berry("  conditions: os=aix & cpu=ppc64\n") })).toBe(
      "pass",
    );
    expect(await judged("yarn add sound", { "yarn.lock": berry(""), ".pnp.cjs": archive })).toBe("pass");
  });

  test("a script is judged once the lockfile has moved on", async () => {
    const pulled = { ...inSync, "pnpm-lock.yaml": "packages:\n  sound@1.0.0: {}\n  young@1.0.0: {}\n" };
    expect((await projectIn(sandbox, pulled).judge("pnpm build")).reason).toContain(
      "young@1.0.0 is 1 day old",
    );
  });

  test("`uv run` is judged once a dependency has moved to git, or the lockfile holds malware", async () => {
    const moved = { ...inSync, "pyproject.toml": pyproject(["sound @ git+https://code.example/sound"]) };
    expect((await projectIn(sandbox, moved).judge("uv run pytest")).decision).toBe("ask");
    const planted = { ...inSync, "uv.lock": uvLock("sound@1.0", "bad@1.0") };
    expect((await projectIn(sandbox, planted).judge("uv run pytest")).decision).toBe("deny");
  });

  test("pdm takes the name of a script as a subcommand", async () => {
    const { judge } = projectIn(sandbox, pdm([], '[tool.pdm.scripts]\nlint = "ruff check"'));
    expect([(await judge("pdm lint")).decision, (await judge("pdm other")).decision]).toEqual([
      "pass",
      "ask",
    ]);
  });

  test("a pnpm that does not install before a script is not judged as if it did", async () => {
    const files = manifest({ bad: "^1" }, { packageManager: "pnpm@10.9.0" });
    expect((await projectIn(sandbox, files).judge("pnpm build")).decision).toBe("pass");
    const told = { ...files, "pnpm-workspace.yaml": "verifyDepsBeforeRun: install\n" };
    expect((await projectIn(sandbox, told).judge("pnpm build")).decision).toBe("deny");
  });

  test("malware on disk does not stop its removal", async () => {
    const files = {
      ...manifest({ above: "^1" }),
      "pnpm-lock.yaml": "packages:\n  above@1.0.0: {}\n  bad@1.0.0: {}\n",
      "node_modules/.pnpm/bad@1.0.0/.keep": "",
    };
    expect((await projectIn(sandbox, files).judge("pnpm remove above")).decision).toBe("pass");
    expect((await projectIn(sandbox, files).judge("pnpm install")).decision).toBe("deny");
  });
});

test.for([
  "cat > a.py <<'EOF'\n# /// script\n# dependencies = ['bad']\n# ///\nEOF\nuv run a.py",
  "uv run - <<'EOF'\n# /// script\n# dependencies = ['bad']\n# ///\nEOF",
  "uv init new && cd new && uv add bad",
  "python -m poetry add bad",
  "pip download bad",
  "corepack pnpm@10 add bad",
  "rtk pip install bad",
  "pipx run --spec bad a.py",
  "npm install bad --no",
])("denies %s", async (command) => {
  expect((await projectIn(sandbox).judge(command)).decision).toBe("deny");
});

test.for<[string, string, Files?]>([
  ...[
    "npm frobnicate",
    "npm explore a",
    "pnpm import",
    "pnpm audit --fix",
    "pnpm frobnicate",
    "yarn set version 4",
    "uv frobnicate",
    "pipx upgrade-all",
    "poetry self update",
  ].map((command): [string, string] => [command, "cannot tell what this command would install"]),
  ...[
    "cargo add serde",
    "cargo install ripgrep",
    "cargo update",
    "go get example.com/a",
    "go install example.com/a@latest",
    "go run example.com/a@v1",
    "gem install a",
    "bundle",
    "composer require a/b",
    "conda install a",
  ].map((command): [string, string] => [command, "does not look up what"]),
  ["uv tool upgrade --all", "updates every tool"],
  ["mystery pip install bad", "bad@1.0 is known to be malicious"],
  ["mystery pip install -r missing.txt", "does not exist"],
  ["deno add jsr:@std/path", "does not come from the registry"],
  ["pip install -e .", "only building it", { "setup.py": "setup(install_requires=read())" }],
  ["pip install dist/a-1.0-py3-none-any.whl", "cannot be read in advance"],
  ["pnpm install", "no catalog has bad", manifest({ bad: "catalog:" })],
  [
    "pnpm install",
    "pnpm-workspace.yaml:2 is not valid YAML",
    { "pnpm-workspace.yaml": "packages:\n\t- a\n" },
  ],
  ["sed -i s/1/2/ pyproject.toml && uv run pytest", "first changes pyproject.toml"],
])("asks about %s", async ([command, cause, files]) => {
  expect(await projectIn(sandbox, files).judge(command)).toMatchObject({
    decision: "ask",
    reason: expect.stringContaining(cause),
  });
});

test.for<[string, string, Files?]>([
  ["pip install --python-version 3.12 picky", "deny"],
  ["pip install --python-version 3.99 picky", "pass"],
  ["python3.99 -m pip install picky", "pass"],
  ["source .venv/bin/activate && pip install picky", "pass", { ".venv/pyvenv.cfg": "version = 3.99.0" }],
  [".venv/bin/pip install picky", "deny", venv()],
  ["uv add picky", "pass", { "pyproject.toml": pyproject(), ".python-version": "3.99\n" }],
  ["poetry add picky", "deny", poetry("")],
])("the version of Python chooses the release: %s", async ([command, decision, files]) => {
  expect((await projectIn(sandbox, files).judge(command)).decision).toBe(decision);
});
