// The real managers confirm what each install brings in. README.md says how to run this.
import { readdirSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { sendJson, serveOnLoopback } from "../../testing/loopback.ts";
import { runProgram } from "../../testing/sandbox.ts";
import { sharedSandbox } from "../../testing/scoped.ts";
import { cases, manifest, pdm, pipfile, poetry, pyproject } from "./testing/cases.ts";
import { type Files, projectIn } from "./testing/projects.ts";
import { malicious, stock } from "./testing/shelf.ts";

const folders = process.env.SASY_REAL_MANAGERS;

describe.skipIf(!folders)("the real managers", async () => {
  const sandbox = await sharedSandbox({ ruleOn: ["supply_chain"] });
  const { npm, pypi, osv } = sandbox;
  /** As the proxy for all but loopback, it keeps a manager from reaching anything else. */
  const deadEnd = await serveOnLoopback((_request, _body, response) => sendJson(response, {}, 403));
  beforeAll(() => stock(sandbox, true));
  afterAll(deadEnd.close);
  let homes = 0;

  async function start(command: string, files: Files) {
    const home = join(sandbox.root, `home-${homes++}`);
    const [index, active] = [`${pypi.url}/simple`, join(home, "venv")];
    const usesPip = /^(uv )?pip /.test(command);
    const environment = {
      ...{ HOME: home, SASY_HOME: sandbox.state, TMPDIR: sandbox.root, LANG: "C.UTF-8", NO_COLOR: "1" },
      PATH: [folders, dirname(process.execPath), "/usr/bin", "/bin"].join(delimiter),
      ...{ HTTP_PROXY: deadEnd.url, HTTPS_PROXY: deadEnd.url, NO_PROXY: "127.0.0.1" },
      ...{ npm_config_registry: npm.url, NPM_CONFIG_REGISTRY: npm.url, pnpm_config_registry: npm.url },
      ...{
        npm_config_update_notifier: "false",
        pnpm_config_update_notifier: "false",
        npm_config_fund: "false",
      },
      ...{ npm_config_prefix: join(home, "global"), npm_config_globalconfig: join(home, "npmrc") },
      ...{ DENO_NO_UPDATE_CHECK: "1", DO_NOT_TRACK: "1", BUN_CONFIG_REGISTRY: npm.url },
      ...{ PIP_INDEX_URL: index, PIP_CONFIG_FILE: "/dev/null", PIP_DISABLE_PIP_VERSION_CHECK: "1" },
      ...{
        UV_DEFAULT_INDEX: index,
        UV_PYTHON_DOWNLOADS: "never",
        PDM_PYPI_URL: index,
        PDM_CHECK_UPDATE: "false",
      },
      ...{
        POETRY_VIRTUALENVS_IN_PROJECT: "true",
        POETRY_KEYRING_ENABLED: "false",
        PIPENV_VENV_IN_PROJECT: "1",
      },
      VIRTUALENV_NO_PERIODIC_UPDATE: "1",
      ...(usesPip && { VIRTUAL_ENV: active, PIP_PYTHON: join(active, "bin", "python") }),
    };
    sandbox.write(join(home, "global/lib/.keep"), "");
    sandbox.write(join(home, ".yarnrc"), `registry "${npm.url}"\ndisable-self-update-check true\n`);
    sandbox.write(
      join(home, ".yarnrc.yml"),
      `npmRegistryServer: ${npm.url}\nunsafeHttpWhitelist: [127.0.0.1]\nenableTelemetry: false\nnodeLinker: node-modules\n`,
    );
    const project = projectIn(sandbox, files, environment);
    const run = async (text: string) => {
      const { status, stdout, stderr } = await runProgram("sh", ["-c", text], project.cwd, environment);
      expect(status, `${text}\n${stdout}${stderr}`).toBe(0);
    };
    if (usesPip) await run(`python3 -m venv --without-pip ${active}`);
    if (".venv/.keep" in files) await run("rm -r .venv && uv venv");

    /** The malware that is unpacked in the project or the home. */
    const unpacked = (): string[] => {
      const paths = [project.cwd, home].flatMap((folder) =>
        readdirSync(folder, { recursive: true, encoding: "utf8" }).map((path) => join(folder, path)),
      );
      const labels = paths.map((path) => {
        const [, wheel, version] = /site-packages\/(\w+)-([\d.]+)\.dist-info$/.exec(path) ?? [];
        if (!path.endsWith("/package.json")) return `${wheel}@${version}`;
        const found = JSON.parse(sandbox.read(path));
        return `${found.name}@${found.version}`;
      });
      return malicious.filter((label) => labels.includes(label));
    };

    /** The guard's verdict, and then what the command really does. */
    const confirm = async (brings: string | undefined) => {
      expect(unpacked()).toEqual([]);
      const { reason } = await project.judge(command);
      await run(command);
      expect(unpacked()).toEqual(brings ? [brings] : []);
      expect(reason).toEqual(brings ? expect.stringContaining(`${brings} is known`) : "");
    };
    return { ...project, run, confirm };
  }

  test.for(cases)("%s, where %s", async ([command, , brings, files]) => {
    await (await start(command, files)).confirm(brings);
  });

  const uv = (...dependencies: string[]): Files => ({ "pyproject.toml": pyproject(dependencies) });
  const deno = (version: string): Files => ({
    "deno.json": { imports: { turned: `npm:turned@${version}` } },
    "main.ts": 'import "turned";',
  });
  const node = (dependencies: object) => manifest(dependencies, { scripts: { build: "true" } });

  test.for<[string, string, string, Files]>([
    ["uv sync", "uv lock", "bad@1.0", uv("above")],
    ["uv run python -V", "uv venv && uv lock", "bad@1.0", uv("above")],
    ["uv pip sync pylock.toml", "uv export -o pylock.toml", "bad@1.0", uv("above")],
    ["pip install -r pylock.toml", "pip lock above", "bad@1.0", {}],
    ["poetry install", "poetry lock", "bad@1.0", poetry('above = "*"')],
    ["pipenv sync", "pipenv lock", "bad@1.0", pipfile('[packages]\nabove = "*"')],
    ["pdm sync", "pdm lock", "bad@1.0", pdm(["above"])],
    ["pnpm install", "pnpm install --lockfile-only", "bad@1.0.0", node({ above: "^1" })],
    [
      "yarn install",
      "yarn install && rm -rf node_modules ~/.cache ~/.yarn",
      "bad@1.0.0",
      node({ above: "^1" }),
    ],
    ["bun install", "bun install --lockfile-only && rm -rf ~/.bun", "bad@1.0.0", node({ above: "^1" })],
    ["deno install", "deno install && rm -rf node_modules ~/.cache", "bad@1.0.0", node({ above: "^1" })],
  ])("%s, from the lockfile of `%s`", async ([command, locking, brings, files]) => {
    const { run, confirm } = await start(command, files);
    await run(locking);
    await confirm(brings);
  });

  test.for<[string, string, string, Files, Files]>([
    ["uv sync", "uv sync", "turned@1.1", uv("turned==1.0"), uv("turned==1.1")],
    ["uv run python -V", "uv sync", "turned@1.1", uv("turned==1.0"), uv("turned>1.0")],
    ["uv sync --upgrade", "uv sync", "turned@1.1", uv("turned==1.0"), uv("turned")],
    ["poetry update", "poetry install", "turned@1.1", poetry('turned = "1.0"'), poetry('turned = "^1.0"')],
    ["pdm update", "pdm install", "turned@1.1", pdm(["turned==1.0"]), pdm(["turned"])],
    [
      "pipenv update",
      "pipenv install",
      "turned@1.1",
      pipfile('[packages]\nturned = "==1.0"'),
      pipfile('[packages]\nturned = "*"'),
    ],
    ["pnpm build", "pnpm install", "turned@1.1.0", node({ turned: "1.0.0" }), node({ turned: "1.1.0" })],
    ["pnpm update", "pnpm install", "turned@1.1.0", node({ turned: "1.0.0" }), node({ turned: "^1" })],
    ["deno run main.ts", "deno install", "turned@1.1.0", deno("1.0.0"), deno("1.1.0")],
  ])("%s, after `%s` and a change of pin", async ([command, first, brings, files, edits]) => {
    const { run, write, confirm } = await start(command, files);
    await run(first);
    write(edits);
    await confirm(brings);
  });

  test.for<[string, string, Files]>([
    ["uv run python -V", "uv sync", uv("sound", "turned==1.0", "bad; sys_platform == 'win32'")],
    ["pnpm build", "pnpm install", node({ sound: "^1" })],
    [
      "deno task build",
      "deno install",
      { "deno.json": { imports: { sound: "npm:sound@1" }, tasks: { build: "true" } } },
    ],
  ])("%s needs no look-up after `%s`", async ([command, first, files]) => {
    const { run, judge } = await start(command, files);
    await run(first);
    await sandbox.killDaemon();
    const requests = () => npm.paths.length + pypi.paths.length + osv.paths.length;
    const before = requests();
    expect([(await judge(command)).decision, requests()]).toEqual(["pass", before]);
  });
});
