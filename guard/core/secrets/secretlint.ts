// Scans with secretlint, in a thread of its own: that keeps the daemon responsive, and can be ended in time.
import { performance } from "node:perf_hooks";
import { parentPort, workerData } from "node:worker_threads";
import { lintSource } from "@secretlint/core";
import { creator } from "@secretlint/secretlint-rule-preset-recommend";
import type { Addition, Finding } from "./additions.ts";

const prefix = "@secretlint/secretlint-rule-";
const rules = [
  {
    id: `${prefix}preset-recommend`,
    rule: creator,
    rules: [{ id: `${prefix}aws`, options: { enableIDScanRule: true } }],
  },
];

/** Common tokens that the last preset for Node 20 lacks. */
const otherTokens = Object.entries({
  stripe: /\b[rs]k_live_[A-Za-z\d]{20,}/g,
  gitlab: /\bglpat-[\w-]{20,}/g,
  "google-api-key": /\bAIza[\w-]{35}(?![\w-])/g,
  huggingface: /\bhf_[A-Za-z]{34}\b/g,
  pypi: /\bpypi-AgEIcHlwaS5vcmc[\w-]{50,}/g,
});

/** The password of a database on the developer's own machine, or of a made-up one, is no secret. */
const exampleAddress =
  /@(?:localhost|127\.0\.0\.1|[\w-]+|(?:[\w.-]+\.)?(?:example(?:\.\w+)?|test|invalid|local))(?![\w.-])/;

async function findingsIn({ file, text }: Addition): Promise<Finding[]> {
  const source = {
    filePath: file,
    content: text,
    ext: /\.\w+$/.exec(file)?.[0] ?? "",
    contentType: "text",
  } as const;
  const { messages } = await lintSource({
    source,
    options: { config: { rules }, maskSecrets: true, noPhysicFilePath: true },
  });
  const found = messages
    .map(({ ruleId, loc, range }) => ({
      line: loc.start.line,
      kind: ruleId.replace(prefix, ""),
      shown: text.slice(range[0], range[1] + 80),
    }))
    .filter(
      ({ kind, shown }) =>
        !(/basicauth|database/.test(kind) && exampleAddress.test(shown.split(/\s/, 1)[0] ?? "")),
    );
  const others = otherTokens.flatMap(([kind, pattern]) =>
    [...text.matchAll(pattern)].map(({ index }) => ({ line: text.slice(0, index).split("\n").length, kind })),
  );
  return [...found, ...others].map(({ line, kind }) => ({ file, line, kind }));
}

// Its profiler cannot be switched off, and searches all earlier marks at each new one.
Object.assign(performance, { mark: () => undefined });

const findings: Finding[] = [];
for (const addition of workerData as Addition[]) findings.push(...(await findingsIn(addition)));
parentPort?.postMessage(findings);
