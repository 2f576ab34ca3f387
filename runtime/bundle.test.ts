import { existsSync, readdirSync, readFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { gzipSync } from "node:zlib";
import { buildSync } from "esbuild";
import { expect, onTestFinished, test } from "vitest";
import { project } from "../cli/testing/project.ts";
import { projectRoot } from "../testing/paths.ts";
import { bundle } from "./testing/bundle.ts";

const source = readFileSync(join(projectRoot, "fixtures", "information-flow", "policy.dl"), "utf8");
const application = `
import { createSession } from "sasy";
import policy from "./policy.mjs";
const session = createSession(policy);
const report = session.record({ role: "tool", resultOf: { tool: "read_confidential" } });
const reply = session.record({ role: "assistant", inputs: [report] });
globalThis.verdicts = ["external", "internal"].map(
  (destination) => session.check({ tool: "publish", args: { destination } }, [reply]).verdict,
);`;
const bundled = () => bundle(project().folder, source, application, { platform: "browser" });

test("`sasy` imports no dependency and no `node:` module", () => {
  const { metafile } = buildSync({
    absWorkingDir: projectRoot,
    entryPoints: ["runtime/index.ts", "runtime/evaluator/index.ts"],
    outdir: "unused",
    bundle: true,
    platform: "node",
    metafile: true,
    write: false,
  });
  const imported = Object.values(metafile.inputs).flatMap(({ imports }) => imports.map(({ path }) => path));
  expect(imported).toContain("runtime/store/open.ts");
  expect(imported.filter((path) => !path.startsWith("runtime/"))).toEqual([]);
});

test("`sasy` uses none of Node's globals", () => {
  const folder = join(projectRoot, "runtime");
  const files = readdirSync(folder, { recursive: true }).filter((file) =>
    /^(?!testing).*(?<!test)\.ts$/.test(file),
  );
  const usesNode = (file) =>
    /\b(process\.\w|Buffer\b|setImmediate|require\()/.test(readFileSync(join(folder, file), "utf8"));
  expect(files).toContain("index.ts");
  expect(files.filter(usesNode)).toEqual([]);
});

test("a session with a small policy bundles to at most 24 KB gzipped", () => {
  expect(gzipSync(bundled()).length).toBeLessThanOrEqual(24_000);
});

const chromium = (process.env.PATH ?? "")
  .split(delimiter)
  .map((folder) => join(folder, "chromium"))
  .find((path) => existsSync(path));

test.skipIf(!chromium)("the bundle decides in Chromium, on a page that forbids `eval`", async () => {
  const playwright = await import("playwright-core");
  const browser = await playwright.chromium.launch({
    executablePath: chromium,
    args: ["--disable-gpu", "--disable-quic", "--host-resolver-rules=MAP * ~NOTFOUND"],
  });
  onTestFinished(() => browser.close());
  const page = await browser.newPage();
  await page.setContent(`<meta http-equiv="Content-Security-Policy" content="script-src 'unsafe-inline'">`);
  await page.addScriptTag({ content: bundled() });
  expect(await page.evaluate("verdicts")).toEqual(["deny", "allow"]);
});
