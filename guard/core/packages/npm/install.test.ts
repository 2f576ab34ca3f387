// The real npm, against the mock registry.
import { readdirSync, readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import { afterEach, describe, expect, test } from "vitest";
import { Host } from "../../../testing/host.ts";
import { sharedSandbox } from "../../../testing/scoped.ts";

const sandbox = await sharedSandbox({ ruleOn: ["supply_chain"] });
const { npm, osv } = sandbox;
let folders = 0;

function project(files: Record<string, string | object> = {}) {
  const cwd = join(sandbox.project, `app-${folders++}`);
  for (const [name, content] of Object.entries({ "package.json": { name: "app" }, ...files })) {
    sandbox.write(join(cwd, name), typeof content === "string" ? content : JSON.stringify(content));
  }
  return { cwd, judge: (command: string) => new Host(sandbox, { cwd }).bash(command) };
}

/** Publishes `name`, which needs a package that needs `leaf`. */
function publishAbove(name: string, leaf: string) {
  npm.publish(`${name}@1.0.0`, 400, { dependencies: { [`${name}-core`]: "^1" } });
  npm.publish(`${name}-core@1.0.0`, 400, { dependencies: { [leaf]: "^1" } });
}

function contentsOf(folder: string) {
  return readdirSync(folder, { recursive: true, encoding: "utf8" }).map((name) => {
    const stats = statSync(join(folder, name));
    return [name, stats.mtimeMs, stats.isFile() && readFileSync(join(folder, name), "utf8")];
  });
}

npm.publish("sound@1.0.0");
npm.publish("evil@1.0.0");
npm.publish("@acme/fresh@1.0.0");
npm.publish("@acme/fresh@1.1.0", 2);
osv.advisories.push(
  { id: "GHSA-ordinary", name: "sound", versions: ["1.0.0"] },
  { id: "GHSA-first-page", name: "evil", versions: ["1.0.0"] },
  { id: "MAL-2026-1", name: "evil", versions: ["1.0.0"] },
);
afterEach(() => {
  for (const server of [npm, osv]) server.breakWith();
});

describe("npm install", () => {
  test("denies a malicious package deep in the closure", async () => {
    publishAbove("charts", "evil");
    const { decision, reason } = await project().judge("npm install charts");
    expect(decision).toBe("deny");
    expect(reason).toMatch(/evil@1\.0\.0 is known to be malicious \(MAL-2026-1\).*typosquat/);
  });

  test("asks about a version too new, deep in the closure, and not once an older one is pinned", async () => {
    publishAbove("tables", "@acme/fresh");
    const { decision, reason } = await project().judge("npm i -D tables");
    expect(decision).toBe("ask");
    expect(reason).toContain("@acme/fresh@1.1.0 is 2 days old");
    expect((await project().judge("npm i tables @acme/fresh@1.0.0")).decision).toBe("pass");
  });

  test("lets in early the version that an advisory names as the fix", async () => {
    npm.publish("mended@1.0.0");
    npm.publish("mended@1.0.1", 0);
    osv.advisories.push({ id: "GHSA-hole", name: "mended", versions: ["1.0.0"], fixed: "1.0.1" });
    publishAbove("forms", "mended");
    expect((await project().judge("npm install forms")).decision).toBe("pass");
  });

  test("takes no package's word that it is a fix, nor another's advisory, nor one for another version", async () => {
    npm.publish("boastful@1.0.0");
    npm.publish("boastful@1.0.2", 1, {
      description: "Security fix for GHSA-hole",
      security: true,
      fixes: ["GHSA-hole"],
    });
    osv.advisories.push(
      { id: "GHSA-earlier", name: "boastful", versions: ["1.0.0"], fixed: "1.0.1" },
      { id: "GHSA-namesake", name: "boastful", ecosystem: "PyPI", versions: ["1.0.0"], fixed: "1.0.2" },
      {
        id: "GHSA-withdrawn",
        name: "boastful",
        versions: ["1.0.0"],
        fixed: "1.0.2",
        withdrawn: "2026-02-02",
      },
    );
    const { decision, reason } = await project().judge("npm install boastful");
    expect([decision, reason]).toEqual(["ask", expect.stringContaining("boastful@1.0.2 is 1 day")]);
  });

  test("runs no script, downloads nothing and leaves the project as it was", async () => {
    const marker = join(sandbox.root, "script-ran");
    const names = ["preinstall", "install", "postinstall", "prepare", "dependencies"];
    const scripts = Object.fromEntries(names.map((name) => [name, `touch ${marker}`]));
    npm.publish("scripted@1.0.0", 400, { scripts, hasInstallScript: true });
    const { cwd, judge } = project({
      "package.json": { name: "app", scripts, dependencies: { sound: "^1", local: "file:local" } },
      "local/package.json": { name: "local", version: "1.0.0", scripts },
      ".npmrc": "ignore-scripts=false\npackage-lock=false\n",
    });
    const before = contentsOf(cwd);
    expect(await judge("npm install scripted --ignore-scripts=false")).toMatchObject({ decision: "pass" });
    expect(npm.paths).toContain("/scripted");
    expect(npm.paths.filter((path) => path.endsWith(".tgz"))).toEqual([]);
    expect(sandbox.has(marker)).toBe(false);
    expect(contentsOf(cwd)).toEqual(before);
    expect(readdirSync(sandbox.root).filter((name) => name.startsWith("sasy-guard-"))).toEqual([]);
  });

  test("judges what the manifests of a workspace ask for, and not what is there already", async () => {
    const manifests = {
      "package.json": { name: "root", workspaces: ["packages/*"] },
      "packages/a/package.json": { name: "a", version: "1.0.0", dependencies: { "@acme/fresh": "^1.1" } },
    };
    expect((await project(manifests).judge("cd packages/a && npm install")).reason).toContain("2 days old");
    const installed = { "node_modules/@acme/fresh/package.json": { name: "@acme/fresh", version: "1.1.0" } };
    expect((await project({ ...manifests, ...installed }).judge("npm install")).decision).toBe("pass");
  });

  test("judges the versions of the lockfile", async () => {
    const dependencies = { "@acme/fresh": "^1" };
    const packages = { "": { dependencies }, "node_modules/@acme/fresh": { version: "1.0.0" } };
    const { judge } = project({
      "package.json": { dependencies },
      "package-lock.json": { lockfileVersion: 3, packages },
    });
    expect((await judge("npm ci")).decision).toBe("pass");
    expect((await judge("npm update")).decision).toBe("ask");
  });

  test.for(["npx -y evil --help", "npm i -g evil", "npm install harmless@npm:evil"])(
    "denies %s",
    async (command) => {
      expect((await project().judge(command)).reason).toContain("MAL-2026-1");
    },
  );

  test("denies malware that the registry has taken down", async () => {
    osv.advisories.push({ id: "GHSA-gone", aliases: ["MAL-2026-2"], name: "gone", versions: ["2.0.0"] });
    expect(await project().judge("npm install gone@2.0.0")).toMatchObject({ decision: "deny" });
  });

  test.for([
    ["npm install no-such-package", "could not resolve"],
    ["npm install github:someone/thing", "does not come from the registry"],
    ["npm install $NAME", "cannot be told"],
    ["cat list | xargs npm install", "cannot be told"],
    ["npm install sound --registry https://registry.example", "another registry"],
    ["echo '{}' > package.json && npm install", "first changes package.json"],
  ])("asks, saying why, about %s", async ([command, cause]) => {
    const { decision, reason } = await project().judge(command);
    expect([decision, reason]).toEqual([
      "ask",
      expect.stringMatching(new RegExp(`check was skipped.*${cause}`)),
    ]);
  });

  test.for([
    ["osv", "error"],
    ["osv", "disconnection"],
    ["osv", "nonsense"],
    ["osv", "silence"],
    ["npm", "error"],
    ["npm", "disconnection"],
  ] as const)("asks when %s answers with %s, and passes once it is back", async ([server, fault]) => {
    const name = `${server}-${fault}`;
    const command = `${name.endsWith("error") ? "npm" : "pnpm"} add ${name}`;
    npm.publish(`${name}@1.0.0`);
    sandbox[server].breakWith(fault);
    const { decision, reason } = await project().judge(command);
    expect([decision, reason]).toEqual(["ask", expect.stringContaining("A security check was skipped")]);
    sandbox[server].breakWith();
    expect((await project().judge(command)).decision).toBe("pass");
  });

  test("looks nothing up for commands that install nothing", async () => {
    const { judge } = project({ "node_modules/.bin/tsc": "" });
    const asked = npm.paths.length + osv.paths.length;
    const commands = [
      "npm test",
      "npm run install-deps",
      "npm ls evil",
      "npx tsc",
      "npm uninstall evil",
      "yarn build",
    ];
    for (const command of [...commands, "echo npm install evil", "git commit -m 'npm install evil'"]) {
      expect([command, (await judge(command)).decision]).toEqual([command, "pass"]);
    }
    expect(npm.paths.length + osv.paths.length).toBe(asked);
  });
});

describe("pnpm, yarn and bun", () => {
  test.for([
    ["pnpm add evil", "deny"],
    ["yarn add sound evil@^1", "deny"],
    ["sudo yarn global add evil", "deny"],
    ["bun add -d evil", "deny"],
    ["bunx evil", "deny"],
    ["for name in sound evil; do pnpm add $name; done", "deny"],
    ["echo evil | xargs yarn add", "deny"],
    ["pnpm dlx evil", "deny"],
    ["bash -c 'pnpm --filter a add @acme/fresh'", "ask"],
    ["pnpm add @acme/fresh@~1.0", "pass"],
  ])("%s: %s", async ([command, decision]) => {
    expect((await project().judge(command)).decision).toBe(decision);
  });

  const lockfiles = [
    [
      "pnpm install",
      "pnpm-lock.yaml",
      "lockfileVersion: '9.0'\npackages:\n  sound@1.0.0: {}\n  evil@1.0.0: {}\n",
    ],
    ["pnpm i", "pnpm-lock.yaml", "lockfileVersion: 5.4\npackages:\n  /evil/1.0.0_react@18.0.0: {}\n"],
    ["yarn", "yarn.lock", '# yarn lockfile v1\n\n"evil@^1.0.0", evil@1:\n  version "1.0.0"\n'],
    [
      "yarn install",
      "yarn.lock",
      '__metadata:\n  version: 8\n\n"evil@npm:^1":\n  resolution: "evil@npm:1.0.0"\n',
    ],
    ["bun install", "bun.lock", '{\n  "packages": {\n    "evil": ["evil@1.0.0", "", {}, ""],\n  },\n}\n'],
  ];

  test.for(lockfiles)("%s reads %s, also as Windows saves it", async ([command, name, text]) => {
    for (const saved of [text, `\uFEFF${text.replaceAll("\n", "\r\n")}`]) {
      expect((await project({ [name]: saved }).judge(command)).reason).toContain("evil@1.0.0 is known");
    }
  });

  test("a manifest with comments is read, and a broken one is named", async () => {
    const manifest = '{\n  // tools\n  "dependencies": { "evil": "^1", },\n}\n';
    expect((await project({ "package.json": manifest }).judge("bun install")).decision).toBe("deny");
    const { reason } = await project({ "package.json": manifest.slice(0, -3) }).judge("bun install");
    expect(reason).toMatch(/skipped.*package\.json:3:\d+: this is not valid JSON/);
  });

  test("a large lockfile is asked about in batches, and once", async () => {
    const names = Array.from({ length: 1_200 }, (_, number) => `bulk-${number}`);
    const { judge } = project({
      "pnpm-lock.yaml": `packages:\n${names.map((name) => `  ${name}@1.0.0: {}\n`).join("")}`,
    });
    for (const name of names) npm.publish(`${name}@1.0.0`);
    const asked = osv.paths.length;
    expect([(await judge("pnpm install")).decision, (await judge("pnpm install")).decision]).toEqual([
      "pass",
      "pass",
    ]);
    expect(osv.paths.slice(asked)).toEqual(["/v1/querybatch", "/v1/querybatch"]);
  });
});

test("without `npmRegistry`, npm's own configuration names the registry", async () => {
  sandbox.configure({ ruleOn: ["supply_chain"], npmRegistry: undefined });
  npm.publish("configured@1.0.0", 3);
  expect((await project().judge("npm install configured")).reason).toContain("3 days old");
});
