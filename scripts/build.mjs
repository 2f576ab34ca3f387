// Builds dist/: the JavaScript with its declarations, and the files that it reads at run time.
import { execFileSync } from "node:child_process";
import { chmodSync, cpSync, readFileSync, rmSync, statSync, writeFileSync } from "node:fs";

rmSync("dist", { recursive: true, force: true });
execFileSync("tsc", ["-p", "tsconfig.build.json"], { stdio: "inherit", shell: process.platform === "win32" });
cpSync("stdlib", "dist/stdlib", {
  recursive: true,
  filter: (path) => path.endsWith(".dl") || statSync(path).isDirectory(),
});
cpSync("cli/explain/assets", "dist/cli/explain/assets", { recursive: true });
const { editorSchema } = await import("../dist/cli/sessions/yaml/schema.js");
writeFileSync("dist/session.schema.json", `${JSON.stringify(editorSchema(), undefined, 2)}\n`);
for (const command of Object.values(JSON.parse(readFileSync("package.json", "utf8")).bin)) {
  chmodSync(command, 0o755);
}
