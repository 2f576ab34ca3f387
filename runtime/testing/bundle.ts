import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { type BuildOptions, buildSync } from "esbuild";
import { compile } from "../../compiler/index.ts";
import { projectRoot } from "../../testing/paths.ts";

/** Bundles `contents`, which may import `sasy` and the compiled `source` as `./policy.mjs`. */
export function bundle(folder: string, source: string, contents: string, options: BuildOptions): string {
  writeFileSync(join(folder, "policy.mjs"), compile(source, { language: "js" }).code as string);
  const { outputFiles } = buildSync({
    stdin: { contents, resolveDir: folder },
    alias: {
      sasy: join(projectRoot, "runtime", "index.ts"),
      "sasy/evaluator": join(projectRoot, "runtime", "evaluator", "index.ts"),
      "sasy/stdlib": join(projectRoot, "stdlib", "functors"),
    },
    bundle: true,
    minify: true,
    write: false,
    ...options,
  });
  return outputFiles?.[0]?.text as string;
}

/** Writes a script that starts at once, and passes the compiled `source` to `main` of `module`. */
export function nodeScript(folder: string, source: string, module: string): string {
  const script = join(folder, "script.cjs");
  const contents = `import policy from "./policy.mjs"; import { main } from ${JSON.stringify(module)}; main(policy);`;
  writeFileSync(script, bundle(folder, source, contents, { platform: "node", external: ["pg-native"] }));
  return script;
}
