// The steps of the build that let dist/ be bundled, and be required from CommonJS.
import { cpSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { dirname, join, posix } from "node:path";
import { buildSync } from "esbuild";

/** See grammar/chevrotain.ts and stdlib/sources.ts. */
export async function inlineResources() {
  const licences = ["chevrotain/LICENSE.txt", "lodash-es/LICENSE"].map((file) =>
    readFileSync(join("node_modules", file), "utf8"),
  );
  writeFileSync("dist/grammar/chevrotain.LICENSE.txt", licences.join("\n"));
  buildSync({
    entryPoints: ["grammar/chevrotain.ts"],
    outfile: "dist/grammar/chevrotain.js",
    banner: { js: "/*! Chevrotain and Lodash. See chevrotain.LICENSE.txt. */" },
    bundle: true,
    format: "esm",
  });
  const { librarySources } = await import("../dist/stdlib/sources.js");
  writeFileSync(
    "dist/stdlib/sources.js",
    `export const librarySources = new Map(${JSON.stringify([...librarySources])});\n`,
  );
}

/**
 * Node can `require` an ES module, but TypeScript's `node16` mode does not believe it. So dist/commonjs has the
 * same declarations as CommonJS, and for each entry point a file that requires the one real module.
 */
export function addCommonJs(exports) {
  for (const folder of readdirSync("dist").filter((name) => statSync(join("dist", name)).isDirectory())) {
    for (const name of readdirSync(join("dist", folder), { recursive: true }).filter((file) =>
      file.endsWith(".d.ts"),
    ))
      cpSync(join("dist", folder, name), join("dist/commonjs", folder, name));
  }
  writeFileSync("dist/commonjs/package.json", '{ "type": "commonjs" }\n');
  for (const { require: shims, default: modules } of Object.values(exports).filter(
    (entry) => entry.require,
  )) {
    const names = modules.includes("*")
      ? readdirSync(dirname(modules)).filter((name) => name.endsWith(".js"))
      : [""];
    for (const name of names) {
      const [shim, module] = [shims, modules].map((path) => path.replace("*.js", name));
      const real = `require("${posix.relative(posix.dirname(shim), module)}")`;
      // Tools that read a file without running it look for a default export by this spelling.
      const withDefault = `Object.assign(exports, ${real});\nexports.__esModule = true;\nexports.default = ${real}.default;\n`;
      writeFileSync(
        shim,
        /^export default /m.test(readFileSync(module, "utf8")) ? withDefault : `module.exports = ${real};\n`,
      );
    }
  }
}
