// Packs the VS Code extension: `node scripts/pack-extension.mjs [FILE]`, by default to sasy.vsix.
import { cpSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { createVSIX } from "@vscode/vsce";
import { buildSync } from "esbuild";

const cwd = mkdtempSync(join(tmpdir(), "sasy-vsix-"));
try {
  cpSync("editor/vscode", cwd, { recursive: true, filter: (path) => !path.endsWith(".ts") });
  cpSync("LICENSE", join(cwd, "LICENSE"));
  writeFileSync(join(cwd, ".vscodeignore"), "");
  buildSync({
    entryPoints: ["editor/vscode/extension.ts"],
    outfile: join(cwd, "extension.cjs"),
    bundle: true,
    minify: true,
    platform: "node",
    external: ["vscode"],
  });
  const packagePath = resolve(process.argv[2] ?? "sasy.vsix");
  await createVSIX({ cwd, packagePath, dependencies: false, allowMissingRepository: true });
} finally {
  rmSync(cwd, { recursive: true });
}
