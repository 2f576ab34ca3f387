// Scans with the user's gitleaks, which then applies the repository's own configuration and ignore list.
import { existsSync } from "node:fs";
import { copyFile, mkdir, mkdtemp, readFile, rm, writeFile } from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { z } from "zod";
import { type RunOptions, run } from "../shell.ts";
import type { Addition, Finding } from "./additions.ts";

const report = z.array(z.object({ File: z.string(), StartLine: z.number(), RuleID: z.string() }));

/** `detect` is the one subcommand that old and new versions share. */
async function detect(args: readonly string[], scratch: string, options: RunOptions): Promise<Finding[]> {
  const file = join(scratch, "report.json");
  const reporting = [
    "--no-banner",
    "--redact",
    "--exit-code",
    "0",
    "--report-format",
    "json",
    "--report-path",
    file,
  ];
  await run("gitleaks", ["detect", "--source", ".", ...reporting, ...args], options);
  return report
    .parse(JSON.parse(await readFile(file, "utf8")))
    .map(({ File, StartLine, RuleID }) => ({ file: File, line: StartLine, kind: RuleID }));
}

/** Lays the additions out as files. Several versions of one file take a folder each. */
async function mirrored(additions: readonly Addition[], scratch: string, root: string): Promise<string[]> {
  const versions = new Map<string, Set<string>>();
  const folders = new Set<string>();
  for (const { file, text } of additions) {
    const texts = versions.get(file) ?? new Set();
    if (texts.has(text)) continue;
    versions.set(file, texts.add(text));
    const folder = join(scratch, String(texts.size));
    const path = join(folder, resolve("/", file));
    folders.add(folder);
    await mkdir(dirname(path), { recursive: true });
    await writeFile(path, text);
  }
  for (const name of [".gitleaks.toml", ".gitleaksignore"].filter((own) => existsSync(join(root, own)))) {
    for (const folder of folders) await copyFile(join(root, name), join(folder, name));
  }
  return [...folders];
}

/** Rejects if gitleaks is not installed, or fails. */
export async function scanWithGitleaks(
  range: readonly string[] | undefined,
  additions: readonly Addition[],
  options: RunOptions,
): Promise<Finding[]> {
  const scratch = await mkdtemp(join(tmpdir(), "sasy-scan-"));
  try {
    const findings = range ? await detect([`--log-opts=--text ${range.join(" ")}`], scratch, options) : [];
    for (const cwd of await mirrored(additions, scratch, options.cwd)) {
      findings.push(...(await detect(["--no-git"], scratch, { ...options, cwd })));
    }
    return findings;
  } finally {
    await rm(scratch, { recursive: true, force: true });
  }
}
