// The layers of docs/architecture.md. The linter forbids cycles between files.
import { readFileSync } from "node:fs";
import { join, posix } from "node:path";
import { globSync } from "tinyglobby";
import { expect, test } from "vitest";
import { projectRoot } from "./paths.ts";

const { exports } = JSON.parse(readFileSync(join(projectRoot, "package.json"), "utf8"));
const entryPoints = Object.values(exports)
  .flatMap((entry) => entry.default ?? [])
  .map((path) => path.replace("./dist/", "").replace("*.js", "").replace(/\.js$/, ".ts"))
  .filter((path) => !path.startsWith("guard/"));

/** For each folder, the beginnings of the paths that it may import. */
const layers = {
  grammar: [],
  runtime: [],
  platform: [],
  stdlib: ["runtime/"],
  compiler: ["grammar/", "stdlib/", "runtime/"],
  frame: ["runtime/", "stdlib/", "compiler/"],
  adapters: [...entryPoints, "platform/"],
  bundlers: entryPoints,
  editor: entryPoints,
  server: [...entryPoints, "frame/"],
  // The guard's effects are read with the library's own readers of shell commands and of text.
  guard: [...entryPoints, "frame/", "platform/", "stdlib/shell/", "stdlib/text/", "stdlib/unicode/"],
  cli: [
    "grammar/",
    "runtime/",
    "stdlib/",
    "compiler/",
    "frame/",
    "platform/",
    "adapters/",
    "editor/",
    "server/",
  ],
};

function importsIn(folder, pattern) {
  const files = globSync(`${folder}/**/*.ts`, {
    cwd: projectRoot,
    ignore: ["**/*.test.ts", "**/testing/**"],
  });
  expect(files).not.toEqual([]);
  return files.flatMap((file) =>
    [...readFileSync(join(projectRoot, file), "utf8").matchAll(pattern)].map(([, specifier]) => ({
      file,
      specifier,
    })),
  );
}

test.each(Object.entries(layers))("%s keeps to its layer", (folder, allowed) => {
  const crossings = importsIn(folder, /(?:from|import\(?)\s*"(\.[^"]+\.ts)"/g).filter(
    ({ file, specifier }) => {
      const target = posix.join(posix.dirname(file), specifier);
      return ![`${folder}/`, ...allowed].some((start) => target.startsWith(start));
    },
  );
  expect(crossings).toEqual([]);
});

test("the runtime imports no package", () => {
  expect(importsIn("runtime", /^(?:import|export|\}).* from "([^.][^"]*)";$/gm)).toEqual([]);
});
