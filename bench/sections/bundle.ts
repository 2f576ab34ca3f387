// What a web page has to load. runtime/bundle.test.ts runs such a bundle in Chromium.
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import { bundle as bundled } from "../../runtime/testing/bundle.ts";
import { outputFolder, sourceOf } from "../places.ts";
import { count } from "../report/format.ts";
import type { Finding, Outcome } from "../section.ts";

function sizesOf(exported: string): [minified: number, gzipped: number] {
  const source = readFileSync(sourceOf("taint"), "utf8");
  const entry = `export ${exported} from "sasy"; export { default } from "./policy.mjs";`;
  const script = bundled(fileURLToPath(outputFolder), source, entry, { platform: "browser", format: "esm" });
  return [Buffer.byteLength(script), gzipSync(script).length];
}

export async function bundle(): Promise<Outcome> {
  const usual = sizesOf("{ createSession }");
  const table = [
    ["With `taint`", "Minified bytes", "Gzipped bytes"],
    ["`createSession`", ...usual.map(count)],
    ["Every export, with `replay` and `openSession`", ...sizesOf("*").map(count)],
  ];
  const measure = "`createSession` and a small policy, gzipped";
  const finding: Finding = { measure, value: usual[1] / 1024, unit: " KB", bound: { atMost: 15 } };
  return { table, findings: [finding] };
}
