import { execFileSync, spawnSync } from "node:child_process";
import { mkdirSync, readFileSync, symlinkSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { expect, test } from "vitest";
import oniguruma from "vscode-oniguruma";
import textmate from "vscode-textmate";
import { project } from "../cli/testing/project.ts";
import { projectRoot } from "../testing/paths.ts";

test("the grammar tells a field from a directive and from the next rule", async () => {
  await oniguruma.loadWASM(
    readFileSync(createRequire(import.meta.url).resolve("vscode-oniguruma/release/onig.wasm")),
  );
  const source = JSON.parse(readFileSync(join(projectRoot, "editor/vscode/sasy.tmLanguage.json"), "utf8"));
  const registry = new textmate.Registry({
    onigLib: Promise.resolve(oniguruma),
    loadGrammar: async () => source,
  });
  const grammar = await registry.loadGrammar("source.sasy");
  const scopesIn = (line) =>
    Object.fromEntries(
      grammar
        .tokenizeLine(line, null)
        .tokens.map((token) => [line.slice(token.startIndex, token.endIndex), token.scopes.at(-1)]),
    );
  expect(scopesIn('A(x) :- x = args.type, @time("//") > 1.5, y = z.B($C). // .decl')).toMatchObject({
    ".type": "variable.other.property.sasy",
    "@time": "support.function.sasy",
    "//": "string.quoted.double.sasy",
    1.5: "constant.numeric.sasy",
    B: "entity.name.function.relation.sasy",
    "// .decl": "comment.line.double-slash.sasy",
  });
  expect(scopesIn(".type T")[".type"]).toBe("keyword.other.directive.sasy");
  expect(scopesIn("// @reason: {args.n}")["{args.n}"]).toBe("variable.other.placeholder.sasy");
});

test("the VS Code extension packs with every file that its manifest names", () => {
  const file = join(project().folder, "sasy.vsix");
  execFileSync(process.execPath, ["scripts/pack-extension.mjs", file], { cwd: projectRoot, stdio: "pipe" });
  const { main, contributes } = JSON.parse(
    readFileSync(join(projectRoot, "editor/vscode/package.json"), "utf8"),
  );
  for (const name of [main, contributes.grammars[0].path, contributes.languages[0].configuration])
    expect(readFileSync(file).includes(`extension/${name}`), name).toBe(true);
});

test.skipIf(spawnSync("nvim", ["--version"]).status !== 0)(
  "Neovim shows a diagnostic, set up as the manual says",
  () => {
    const [, setup] = /```lua\n(.*?)```/s.exec(readFileSync(join(projectRoot, "docs/editors.md"), "utf8"));
    const { folder, linkPackage } = project({
      "package.json": "{}",
      "init.lua": setup,
      "policy.dl": "IsAuthorized(idx) :- Actoins(idx, _).\n",
    });
    linkPackage();
    mkdirSync(join(folder, "node_modules/.bin"));
    symlinkSync(join(projectRoot, "dist/cli/main.js"), join(folder, "node_modules/.bin/sasy"));
    const show =
      "lua vim.wait(90000, function() return #vim.diagnostic.get(0) > 0 end) io.write(vim.diagnostic.get(0)[1].message)";
    const shown = execFileSync(
      "nvim",
      ["--headless", "-n", "-i", "NONE", "-u", "init.lua", "policy.dl", "-c", show, "-c", "quitall!"],
      {
        cwd: folder,
        env: { PATH: process.env.PATH, HOME: folder },
        encoding: "utf8",
      },
    );
    expect(shown).toContain("did you mean `Actions`?");
  },
);
