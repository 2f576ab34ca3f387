// Builds dist/: the JavaScript with its declarations, and the files that it reads at run time.
import { execFileSync } from "node:child_process";
import { chmodSync, cpSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";
import { buildSync } from "esbuild";
import { addCommonJs, inlineResources } from "./portable.mjs";

rmSync("dist", { recursive: true, force: true });
// It checks no types, which halves its time. `npm run typecheck` does that.
execFileSync("tsc", ["-p", "tsconfig.build.json"], { stdio: "inherit", shell: process.platform === "win32" });
cpSync("stdlib", "dist/stdlib", {
  recursive: true,
  filter: (path) => path.endsWith(".dl") || statSync(path).isDirectory(),
});
cpSync("cli/explain/assets", "dist/cli/explain/assets", { recursive: true });
cpSync("server/protocol", "dist/server/protocol", {
  recursive: true,
  filter: (path) => !path.endsWith(".ts"),
});
cpSync("bundlers/dl.d.ts", "dist/bundlers/dl.d.ts");
const manifest = JSON.parse(readFileSync("package.json", "utf8"));
await inlineResources();
addCommonJs(manifest.exports);
const { editorSchema } = await import("../dist/cli/sessions/yaml/schema.js");
writeFileSync("dist/session.schema.json", `${JSON.stringify(editorSchema(), undefined, 2)}\n`);

// The guard's hook starts twice for every tool call, and its daemon must not need the compiler.
const { builtInPolicySource, program } = await import("../dist/guard/core/paths.js");
const { compile, formatDiagnostic } = await import("../dist/compiler/index.js");
const { code, diagnostics } = compile(builtInPolicySource, { language: "js" });
if (code === undefined) throw new Error(diagnostics.map(formatDiagnostic).join("\n"));
writeFileSync(program.policy, code);
buildSync({ entryPoints: ["guard/client/main.ts"], outfile: program.client, bundle: true, platform: "node" });

for (const command of Object.values(manifest.bin)) {
  chmodSync(command, 0o755);
}
