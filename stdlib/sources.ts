// The build replaces this module with the texts themselves, so that a bundled compiler needs no file.
import { readdirSync, readFileSync } from "node:fs";
import { join, sep } from "node:path";

/** The text of each `.dl` file of the library, by its path as a policy includes it: `sasy/flow.dl`. */
export const librarySources: ReadonlyMap<string, string> = new Map(
  readdirSync(import.meta.dirname, { recursive: true, encoding: "utf8" })
    .filter((name) => name.endsWith(".dl"))
    .sort()
    .map((name) => [
      `sasy/${name.replaceAll(sep, "/")}`,
      readFileSync(join(import.meta.dirname, name), "utf8"),
    ]),
);
