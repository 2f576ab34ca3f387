// Real projects that have installed the packed package. `.ci/bundlers` installs it, and names the folder.
import { spawn, spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { describe, expect, onTestFinished, test, vi } from "vitest";

const installed = process.env.SASY_INSTALLED;
const env = { ...process.env, NODE_ENV: undefined, NEXT_TELEMETRY_DISABLED: "1", NO_COLOR: "1" };

const policy = `#include <sasy/context.dl>
#include "rules/limit.dl"
IsAuthorized(idx) :- Actions(idx, $CallTool(_, args)), Limit(limit), args.amount <= limit.
`;
const decide = `import { createSession } from "sasy";
export const decide = (policy) => createSession(policy).check({ tool: "pay", args: { amount: 50 } }, []).verdict;
`;
const main =
  'import policy from "./policy.dl";\nimport { decide } from "./decide.js";\nconsole.log("verdict", decide(policy));\n';

function project(files) {
  const folder = mkdtempSync(join(installed, "project-"));
  const write = (name, text) => {
    mkdirSync(dirname(join(folder, name)), { recursive: true });
    writeFileSync(join(folder, name), text);
  };
  const all = {
    "policy.dl": policy,
    "rules/limit.dl": "Limit(100).\n",
    "decide.js": decide,
    "main.js": main,
    ...files,
  };
  for (const [name, text] of Object.entries(all)) write(name, text);
  const run = (command, ...args) => {
    const program = command === "node" ? process.execPath : join(installed, "node_modules/.bin", command);
    const { status, stdout, stderr } = spawnSync(program, args, { cwd: folder, env, encoding: "utf8" });
    return { status, output: stdout + stderr };
  };
  return { folder, write, run };
}

/** Each builds main.js to out/main.js, and with the argument `watch` goes on doing so. */
const builds = {
  vite: `import { build } from "vite";
    import sasy from "sasy/vite";
    await build({ plugins: [sasy()], build: { ssr: "main.js", outDir: "out", emptyOutDir: false, watch: process.argv[2] ? {} : null } });`,
  esbuild: `import { build, context } from "esbuild";
    import sasy from "sasy/esbuild";
    const options = { plugins: [sasy()], entryPoints: ["main.js"], outdir: "out", bundle: true };
    await (process.argv[2] ? (await context(options)).watch() : build(options));`,
  webpack: `import webpack from "webpack";
    import sasy from "sasy/webpack";
    const output = { path: process.cwd() + "/out" };
    webpack({ plugins: [sasy()], mode: "none", entry: "./main.js", output, watch: !!process.argv[2] }, (error, stats) => {
      console.log(error ?? stats.toString());
      process.exitCode = stats.hasErrors() ? 1 : 0;
    });`,
};

describe.skipIf(!installed)("from the packed package", { timeout: 600_000 }, () => {
  describe.each(Object.entries(builds))("%s", (_, script) => {
    test("an error stops the build, with its place in the included file", () => {
      const { status, output } = project({ "build.js": script, "rules/limit.dl": "\nLimit(n).\n" }).run(
        "node",
        "build.js",
      );
      expect([status, output]).toEqual([
        1,
        expect.stringContaining("rules/limit.dl:2:7: error[variable_unbound]"),
      ]);
    });

    test("a change to an included file builds the policy again, even after an error", async () => {
      const { folder, write, run } = project({ "build.js": script });
      const watcher = spawn(process.execPath, ["build.js", "watch"], { cwd: folder, env });
      onTestFinished(() => void watcher.kill());
      const printed = [];
      for (const stream of [watcher.stdout, watcher.stderr])
        stream.on("data", (chunk) => printed.push(chunk));
      // A watcher may miss a write that comes just as it starts, so each is repeated until it shows.
      const until = (limit, check) =>
        vi.waitFor(
          () => {
            write("rules/limit.dl", limit);
            check();
          },
          { timeout: 90_000, interval: 3000 },
        );
      await until("Limit(100).", () => expect(run("node", "out/main.js").output).toBe("verdict allow\n"));
      await until("Limit(n).", () => expect(printed.join("")).toContain("variable_unbound"));
      await until("Limit(10).", () => expect(run("node", "out/main.js").output).toBe("verdict deny\n"));
    });
  });

  test("Vite's development server runs a policy", () => {
    const script = `import { createServer } from "vite";
      import sasy from "sasy/vite";
      const server = await createServer({ plugins: [sasy()], server: { middlewareMode: true, ws: false } });
      await server.ssrLoadModule("/main.js");
      await server.close();`;
    expect(project({ "serve.js": script }).run("node", "serve.js").output).toContain("verdict allow\n");
  });

  test("an imported policy has a type, and its declarations ask for its functors", () => {
    const compilerOptions = {
      strict: true,
      noEmit: true,
      module: "preserve",
      target: "es2022",
      types: ["sasy/dl"],
    };
    const { run, write } = project({
      "tsconfig.json": JSON.stringify({ compilerOptions }),
      "typed.ts":
        'import { createSession } from "sasy";\nimport policy from "./policy.dl";\ncreateSession(policy);\nexport const hash: number = policy.hash;',
      "build.js": builds.esbuild.replace("sasy()", "sasy({ declarations: true })"),
    });
    expect(run("tsc").output).toMatch(/^typed.ts\(4,14\): error TS2322.*\n$/);
    write("rules/limit.dl", ".functor limit(): number\nLimit(@limit()).");
    expect(run("node", "build.js").status).toBe(0);
    expect(run("tsc").output).toContain("typed.ts(3,");
  });

  test("CommonJS under node16 imports the package and a compiled policy", () => {
    const { run } = project({
      "package.json": '{ "type": "commonjs" }',
      "app.ts": `import { createSession } from "sasy";
        import { loadPolicy } from "sasy/compiler";
        import policy from "./policy.dl.js";
        loadPolicy("policy.dl").then(({ hash }) =>
          console.log(hash === policy.hash, createSession(policy).check({ tool: "pay", args: { amount: 5 } }, []).verdict));`,
    });
    run("sasy", "compile", "policy.dl");
    const options = [
      "--strict",
      "--skipLibCheck",
      "--module",
      "node16",
      "--target",
      "es2022",
      "--types",
      "node",
    ];
    expect(run("tsc", ...options, "app.ts")).toEqual({ status: 0, output: "" });
    expect(run("node", "app.js")).toEqual({ status: 0, output: "true allow\n" });
  });

  test.each(["esm", "cjs"])("loadPolicy works in a bundle of format %s", (format) => {
    const { folder, run } = project({
      "load.js": `import { loadPolicy } from "sasy/compiler";
        import { decide } from "./decide.js";
        loadPolicy("policy.dl").then((policy) => console.log(decide(policy)));`,
    });
    // A CommonJS bundle needs no node_modules at all.
    const elsewhere = mkdtempSync(join(tmpdir(), "sasy-"));
    onTestFinished(() => rmSync(elsewhere, { recursive: true }));
    const bundle = format === "esm" ? join(folder, "bundle.mjs") : join(elsewhere, "bundle.cjs");
    expect(
      run("esbuild", "load.js", "--bundle", "--platform=node", `--format=${format}`, `--outfile=${bundle}`)
        .status,
    ).toBe(0);
    expect(run("node", bundle)).toEqual({ status: 0, output: "allow\n" });
  });

  test.each(["--turbopack", "--webpack"])(
    "Next.js builds with %s: an import, a compiled module and loadPolicy",
    (bundler) => {
      const { folder, run, write } = project({
        "next.config.ts": `import type { NextConfig } from "next";
        import { withSasy } from "sasy/next";
        const config: NextConfig = { turbopack: { root: ${JSON.stringify(installed)} } };
        export default withSasy(config);`,
        "sasy.d.ts": '/// <reference types="sasy/dl" />',
        "compiled.dl": policy,
        "app/route.ts": `import { loadPolicy } from "sasy/compiler";
        import compiled from "../compiled.dl.js";
        import { decide } from "../decide.js";
        import policy from "../policy.dl";
        export const dynamic = "force-static";
        export const GET = async () => Response.json([policy, compiled, await loadPolicy("policy.dl")].map(decide));`,
      });
      run("sasy", "compile", "compiled.dl", "-o", "compiled.dl.js");
      const built = run("next", "build", bundler);
      expect(built.status, built.output).toBe(0);
      expect(readFileSync(join(folder, ".next/server/app/index.body"), "utf8")).toBe(
        '["allow","allow","allow"]',
      );
      write("rules/limit.dl", "\nLimit(n).\n");
      expect(run("next", "build", bundler)).toEqual({
        status: 1,
        output: expect.stringContaining("limit.dl:2:7"),
      });
    },
  );
});
