// Puts one run's figures into docs/performance.md, between the markers that name them.
import { readFileSync, writeFileSync } from "node:fs";
import { cpus, loadavg, totalmem, type } from "node:os";
import { markdownTable } from "markdown-table";
import { souffle } from "../../compiler/souffle/testing/installation.ts";
import { gccVersion } from "../peers/souffle/build.ts";
import type { Outcome } from "../section.ts";
import { plot } from "./plot.ts";

const documentFile = new URL("../../docs/performance.md", import.meta.url);
const injectionFile = new URL("../../docs/prompt-injection.md", import.meta.url);
const plotFile = new URL("../../docs/check-cost.svg", import.meta.url);

function machine(): string {
  const memory = Math.round(totalmem() / 2 ** 30);
  const peer = souffle ? ` Soufflé's C++ was compiled by g++ ${gccVersion()}.` : "";
  return `Measured on ${cpus().length} cores (${cpus()[0]?.model}) with ${memory} GiB, ${type()} and Node ${process.versions.node}, at a load average of ${loadavg()[1]?.toFixed(1)}.${peer}`;
}

/** Replaces what stands between `<!-- NAME -->` and `<!-- /NAME -->`. */
export function fill(document: string, parts: ReadonlyMap<string, string>): string {
  let filled = document;
  for (const [name, text] of parts) {
    const [opening, closing] = [`<!-- ${name} -->`, `<!-- /${name} -->`];
    const [start, end] = [filled.indexOf(opening), filled.indexOf(closing)];
    if (start < 0 || end < start)
      throw new Error(`the document has no \`${opening}\` before a \`${closing}\``);
    filled = `${filled.slice(0, start)}${opening}\n${text}\n${filled.slice(end)}`;
  }
  return filled;
}

export async function writeDocument(outcomes: ReadonlyMap<string, Outcome>): Promise<void> {
  const all = [...outcomes.values()];
  const tableText = (table: Outcome["table"]): string =>
    table.length > 0 ? markdownTable(table, { alignDelimiters: false }) : "Not measured.";
  const parts = new Map([
    ["machine", machine()],
    ...[...outcomes].map(([name, { table }]) => [name, tableText(table)] as const),
  ]);
  const isOfInjection = (name: string): boolean => name.startsWith("injection");
  for (const file of [documentFile, injectionFile]) {
    const own = [...parts].filter(([name]) => isOfInjection(name) === (file === injectionFile));
    if (own.length > 0) writeFileSync(file, fill(readFileSync(file, "utf8"), new Map(own)));
  }
  if (outcomes.has("checks"))
    writeFileSync(plotFile, `${await plot(all.flatMap(({ points = [] }) => points))}\n`);
}
