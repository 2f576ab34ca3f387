import { describe, expect, test } from "vitest";
import { project } from "./testing/project.ts";

const untidy = "// @ask\nUnauthorized(i):-Actions(i,_).";
const tidy = "// @ask\nUnauthorized(i) :- Actions(i, _).\n";

describe("sasy fmt", { timeout: 60_000 }, () => {
  test("--check reports a file and leaves it, and a plain run mends it", () => {
    const { sasy, read } = project({ "a.dl": untidy });
    expect(sasy("fmt", "--check", "a.dl")).toMatchObject({
      status: 1,
      stdout: expect.stringContaining("a.dl"),
    });
    expect(read("a.dl")).toBe(untidy);
    expect(sasy("fmt", "a.dl").status).toBe(0);
    expect(read("a.dl")).toBe(tidy);
    expect(sasy("fmt", "--check", "a.dl").status).toBe(0);
  });

  test("formats a folder, apart from its packages and a file with a syntax error", () => {
    const broken = "A(1)\nB( 2 ).";
    const { sasy, read } = project({
      "p/a.dl": untidy,
      "b.dl": broken,
      "c.dl": tidy,
      "node_modules/d.dl": untidy,
    });
    const { status, stdout, stderr } = sasy("fmt", ".", "--json");
    expect(status).toBe(1);
    expect(stderr).toContain("b.dl:1:4: error[full_stop_missing]");
    expect(JSON.parse(stdout).files).toMatchObject([
      { file: "b.dl", changed: false, diagnostics: [{ code: "full_stop_missing" }] },
      { file: "c.dl", changed: false, diagnostics: [] },
      { changed: true, diagnostics: [] },
    ]);
    expect(["p/a.dl", "b.dl", "node_modules/d.dl"].map(read)).toEqual([tidy, broken, untidy]);
  });

  test("writes nothing if a file is not UTF-8", () => {
    const { sasy, read } = project({ "a.dl": untidy, "b.dl": Buffer.from("// café\nA( 1 ).", "latin1") });
    expect(sasy("fmt", "a.dl", "b.dl")).toMatchObject({
      status: 2,
      stderr: expect.stringContaining("UTF-8"),
    });
    expect(read("a.dl")).toBe(untidy);
  });
});
