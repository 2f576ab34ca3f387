import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { globSync } from "tinyglobby";
import { expect, test } from "vitest";
import { projectRoot } from "./paths.ts";

const proseOf = (file) => readFileSync(file, "utf8").replace(/^ *```.*?^ *```$/gms, "");

/** As GitHub makes them from the headings. */
function anchorsOf(file) {
  return [...proseOf(file).matchAll(/^#+ (.*)/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\p{L}\p{N}_ -]/gu, "")
      .replaceAll(" ", "-"),
  );
}

function relativeLinksOf(file) {
  const text = proseOf(file).replace(/`[^`\n]*`/g, "");
  return [...text.matchAll(/\]\(([^)\s]+)/g)].map(([, link]) => link).filter((link) => !/^\w+:/.test(link));
}

function resolves(link, from) {
  const [path, anchor] = link.split("#").map(decodeURIComponent);
  const target = path === "" ? from : join(dirname(from), path);
  return existsSync(target) && (anchor === undefined || anchorsOf(target).includes(anchor));
}

test("every relative link in the README and the manual leads to a file, and to its heading", () => {
  const pages = globSync(
    ["README.md", "docs/**/*.md", "examples/*/*.md", "{adapters,guard,server}/**/README.md"],
    { cwd: projectRoot },
  );
  const links = pages.flatMap((page) =>
    relativeLinksOf(join(projectRoot, page)).map((link) => ({ page, link })),
  );
  expect(links).toContainEqual({ page: "README.md", link: "docs/tutorial.md" });
  expect(links.filter(({ page, link }) => !resolves(link, join(projectRoot, page)))).toEqual([]);
});
