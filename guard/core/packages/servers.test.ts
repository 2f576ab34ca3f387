// Private indexes, mirrors and proxies.
import { once } from "node:events";
import { createServer, request } from "node:http";
import type { AddressInfo } from "node:net";
import { afterAll, afterEach, describe, expect, onTestFinished, test } from "vitest";
import { mockNpmRegistry, mockPyPi } from "../../testing/mock-registries.ts";
import { sharedSandbox } from "../../testing/scoped.ts";
import type { Environment } from "../protocol.ts";
import { manifest, pdm, pyproject } from "./testing/cases.ts";
import { type Files, projectIn, savedOnWindows } from "./testing/projects.ts";
import { stock } from "./testing/shelf.ts";

const settings = { ruleOn: ["supply_chain"] };
const sandbox = await sharedSandbox(settings);
const { npm, pypi, osv } = sandbox;
const [ownNpm, ownPyPi] = await Promise.all([mockNpmRegistry(), mockPyPi()]);
afterAll(() => void [ownNpm.close(), ownPyPi.close()]);
afterEach(() => void sandbox.configure(settings));
stock(sandbox);

const index = `${ownPyPi.url}/simple`;
const withPassword = (url: string) => url.replace("//", "//dev:p%40ss@");
const login = `Basic ${btoa("dev:p@ss")}`;
const publicRequests = () => npm.paths.length + pypi.paths.length + osv.paths.length;

describe("a package that may be private is named to no public server, and asks", () => {
  const uvIndex = `[[tool.uv.index]]\nname = "own"\nurl = "${index}"\n`;
  test.for<[string, Files, Environment?]>([
    ["pip install bad", {}, { PIP_INDEX_URL: withPassword(index) }],
    ["pip install bad", {}, { PIP_EXTRA_INDEX_URL: `https://pypi.org/simple ${index}` }],
    [`PIP_INDEX_URL=${withPassword(index)} pip install bad`, {}],
    [`pip install -i ${withPassword(index)} bad==1.0`, {}],
    ["pip install -i $INDEX bad", {}],
    ["pip install -r r.txt", { "r.txt": `bad\n--extra-index-url ${index}\n` }],
    [".venv/bin/pip install bad", { ".venv/pip.conf": `[global]\nindex-url = ${index}\n` }],
    [
      ".venv/bin/pip install bad",
      { ".venv/pip.conf": `[install]\nextra-index-url:\n  https://pypi.org/simple\n  ${index}\n` },
    ],
    [`pip config set global.index-url ${index} && pip install bad`, {}],
    ["uv add bad", { "pyproject.toml": pyproject([], uvIndex) }],
    [
      "uv sync",
      {
        "pyproject.toml": pyproject(
          ["bad"],
          `${uvIndex}explicit = true\n[tool.uv.sources]\nbad = { index = "own" }`,
        ),
      },
    ],
    [
      "uv add bad",
      {
        "pyproject.toml": pyproject(
          ["bad"],
          `${uvIndex}explicit = true\n[tool.uv.sources]\nbad = { index = "own" }`,
        ),
      },
    ],
    ["uv add bad --index own", { "pyproject.toml": pyproject([], `${uvIndex}explicit = true`) }],
    ["uv pip install bad", { "uv.toml": `[[index]]\nurl = "${index}"\ndefault = true\n` }],
    ["uvx bad", {}, { UV_DEFAULT_INDEX: index }],
    [
      "uv sync",
      {
        "pyproject.toml": pyproject(["bad"]),
        "uv.lock": `[[package]]\nname = "bad"\nversion = "1.0"\nsource = { registry = "${index}" }`,
      },
    ],
    [
      "poetry add bad",
      { "pyproject.toml": pyproject([], `[[tool.poetry.source]]\nname = "own"\nurl = "${index}"`) },
    ],
    ["pdm add bad", pdm([], `[[tool.pdm.source]]\nname = "own"\nurl = "${index}"`)],
    ["pipenv install bad", { Pipfile: `[[source]]\nname = "own"\nurl = "${index}"\n` }],
    ["yarn add bad", { ...manifest(), ".yarnrc.yml": `npmRegistryServer: "${ownNpm.url}"\n` }],
    ["yarn add bad", { ...manifest(), ".yarnrc": `registry "${ownNpm.url}"\n` }],
    ["bun add bad", { ...manifest(), "bunfig.toml": `[install]\nregistry = "${ownNpm.url}"\n` }],
    ["pnpm add bad", { ...manifest(), "pnpm-workspace.yaml": `registries:\n  default: ${ownNpm.url}\n` }],
    [
      "npm install bad",
      { ...manifest(), ".npmrc": `registry=${ownNpm.url}\n` },
      { npm_config_registry: undefined },
    ],
    [
      "yarn",
      {
        ...manifest(),
        "yarn.lock": `bad@^1:\n  version "1.0.0"\n  resolved "${ownNpm.url}/bad-1.0.0.tgz"\n`,
      },
    ],
  ])("%s (%#)", async ([command, files, environment]) => {
    const before = publicRequests();
    for (const saved of [files, savedOnWindows(files)]) {
      const { decision, reason } = await projectIn(sandbox, saved, environment).judge(command);
      expect([decision, reason]).toEqual([
        "ask",
        expect.stringMatching(/another (index|registry)|not from its registry|first changes/),
      ]);
      expect(reason).not.toContain("p%40ss");
    }
    expect([publicRequests(), ownPyPi.paths, ownNpm.paths]).toEqual([before, [], []]);
  });

  test("but an index that serves only the packages tied to it hides no other", async () => {
    const files = { "pyproject.toml": pyproject(["bad"], `${uvIndex}explicit = true`) };
    expect((await projectIn(sandbox, files).judge("uv sync")).decision).toBe("deny");
  });

  test("and neither does one that the command sets aside", async () => {
    const { judge } = projectIn(sandbox, {}, { PIP_INDEX_URL: index });
    expect((await judge("pip install -i https://pypi.org/simple bad")).decision).toBe("deny");
  });
});

describe("a scope's own registry", () => {
  ownNpm.publish("@acme/old@1.0.0");
  ownNpm.publish("@acme/new@1.0.0", 1);
  osv.advisories.push({ id: "MAL-2026-9", name: "@acme/old", versions: ["1.0.0"] });
  const npmrc = { ".npmrc": `@acme:registry=${ownNpm.url}\n${ownNpm.url.slice(5)}/:_authToken=\${TOKEN}\n` };

  test.for<[string, Files]>([
    ["npm", npmrc],
    ["pnpm", npmrc],
    [
      "yarn",
      {
        ".yarnrc.yml": `npmScopes:\n  acme:\n    npmRegistryServer: ${ownNpm.url}\n    npmAuthToken: "\${TOKEN}"\n`,
      },
    ],
    ["bun", { "bunfig.toml": `[install.scopes]\nacme = { url = "${ownNpm.url}", token = "$TOKEN" }\n` }],
  ])("alone judges its packages, with the login that %s has for it", async ([manager, files]) => {
    await sandbox.killDaemon();
    const { judge } = projectIn(sandbox, { ...manifest(), ...files }, { TOKEN: manager });
    const before = publicRequests();
    expect((await judge(`${manager} add @acme/old`)).reason).toBe("");
    expect((await judge(`${manager} add @acme/new`)).reason).toContain("@acme/new@1.0.0 is 1 day old");
    expect(publicRequests()).toBe(before);
    expect(new Set(ownNpm.logins.splice(0))).toEqual(new Set([`Bearer ${manager}`]));
  });
});

describe("a mirror", () => {
  test("of PyPI is asked with the password in its URL, and its packages are judged", async () => {
    ownPyPi.publish("bad@1.0");
    sandbox.configure({ ...settings, pypiUrl: withPassword(ownPyPi.url) });
    const { judge } = projectIn(sandbox, {}, { PIP_INDEX_URL: index });
    expect((await judge("pip install bad")).decision).toBe("deny");
    expect(new Set(ownPyPi.logins)).toEqual(new Set([login]));
    expect((await judge("pip install missing")).reason).toMatch(/^(?!.*p%40ss).*PyPI does not know it/s);
  });

  test.for([
    ["npm", "configuration"],
    ["pnpm", "configuration"],
    ["npm", "npmrc"],
    ["pnpm", "npmrc"],
  ])("of npm is asked for %s with the password in the %s", async ([manager, where]) => {
    const [name, url] = [`${manager}-${where}`, withPassword(ownNpm.url)];
    ownNpm.publish(`${name}@1.0.0`, 2);
    ownNpm.logins.length = 0;
    sandbox.configure({ ...settings, npmRegistry: where === "npmrc" ? undefined : url });
    const files = { ...manifest(), ".npmrc": where === "npmrc" ? `registry=${url}\n` : "" };
    const { reason } = await projectIn(sandbox, files, { npm_config_registry: undefined }).judge(
      `${manager} add ${name}`,
    );
    expect(reason).toContain(`${name}@1.0.0 is 2 days old`);
    expect(new Set(ownNpm.logins)).toEqual(new Set([login]));
  });
});

describe("a proxy", () => {
  /** Passes on requests for the mocks, and opens no tunnel. */
  async function mockProxy() {
    const asked: string[] = [];
    const server = createServer((incoming, response) => {
      const { url = "", method, headers } = incoming;
      asked.push(url);
      if (![osv, pypi].some((mock) => url.startsWith(`${mock.url}/`)))
        return void response.writeHead(403).end();
      incoming.pipe(
        request(url, { method, headers }, (answer) =>
          answer.pipe(response.writeHead(answer.statusCode ?? 502)),
        ),
      );
    }).on("connect", ({ url, headers }, socket) => {
      asked.push(`CONNECT ${url} ${headers["proxy-authorization"]}`);
      socket.end("HTTP/1.1 403 Forbidden\r\n\r\n");
    });
    await once(server.listen(0, "127.0.0.1"), "listening");
    onTestFinished(() => void server.close().closeAllConnections());
    return { asked, url: `http://127.0.0.1:${(server.address() as AddressInfo).port}` };
  }

  test("carries the look-ups of the call that names it, but for NO_PROXY", async () => {
    const { asked, url } = await mockProxy();
    for (const name of ["direct", "proxied"]) pypi.publish(`${name}@1.0`);
    const direct = projectIn(sandbox, {}, { HTTP_PROXY: url, NO_PROXY: "127.0.0.1" });
    expect([(await direct.judge("pip install direct")).decision, asked]).toEqual(["pass", []]);
    expect((await projectIn(sandbox, {}, { http_proxy: url }).judge("pip install proxied")).decision).toBe(
      "pass",
    );
    expect(asked).toEqual(
      expect.arrayContaining([`${pypi.url}/pypi/proxied/json`, `${osv.url}/v1/querybatch`]),
    );
  });

  test("in HTTPS_PROXY is asked for a tunnel, with its password", async () => {
    const { asked, url } = await mockProxy();
    sandbox.configure({ ...settings, pypiUrl: pypi.url.replace("http", "https") });
    const { reason } = await projectIn(sandbox, {}, { HTTPS_PROXY: withPassword(url) }).judge(
      "pip install sound",
    );
    expect(reason).toContain("PyPI cannot be reached");
    expect(asked).toEqual([`CONNECT ${new URL(pypi.url).host} ${login}`]);
  });
});
