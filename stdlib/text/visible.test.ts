import { expect, test } from "vitest";
import { visible, visibleJson, visibleLine } from "./visible.ts";

const hostile = "a\u001b[2Jb\u202ec\u200bd\u{e0041}e\u2028f\rg\u009b\ud800";

test("hidden characters become codes, and ordinary text stays", () => {
  expect(visible(hostile)).toBe(
    String.raw`a\u{1B}[2Jb\u{202E}c\u{200B}d\u{E0041}e\u{2028}f\u{D}g\u{9B}\u{D800}`,
  );
  expect(visible("é 日本 😀\tx\ny")).toBe("é 日本 😀\tx\ny");
});

test("a line stays one line", () => {
  expect(visibleLine("a\nb\tc")).toBe(String.raw`a\nb\tc`);
});

test("JSON keeps its value and holds only printable characters", () => {
  const text = visibleJson({ hostile });
  expect(JSON.parse(text)).toEqual({ hostile });
  expect(text).toMatch(/^[\n -~]+$/);
});
