import { parseTree } from "jsonc-parser";
import { readChunks, writeAtomically } from "../../frame/files.ts";
import type { Decision, Expectation } from "../../runtime/index.ts";
import { expectationOf } from "../../runtime/log/expectation.ts";
import { linesOfFile } from "../sessions/json-lines.ts";

export interface Revision {
  readonly line: number;
  /** The line's new `expect`. */
  readonly expect: Expectation | readonly Expectation[];
}

/** The decision as an expectation that is as detailed as the one it replaces. */
export function revised(earlier: Expectation | undefined, decision: Decision): Expectation {
  const full = expectationOf(decision);
  if (earlier === undefined) return full;
  if (typeof earlier === "string") return decision.verdict;
  return {
    verdict: decision.verdict,
    reasons: earlier.reasons && full.reasons,
    transforms: earlier.transforms && full.transforms,
  };
}

/** Replaces the text of one member's value, and no other character. Of two with one key, the last counts. */
function replaceMember(line: string, key: string, value: unknown): string | undefined {
  const root = parseTree(line.replace(/^\uFEFF/, " "));
  const node = root?.children?.findLast(({ children }) => children?.[0]?.value === key)?.children?.[1];
  return node && line.slice(0, node.offset) + JSON.stringify(value) + line.slice(node.offset + node.length);
}

/** A line that names the policy which decided it now names `hash`. */
function revisedLine(earlier: string, expect: Revision["expect"], hash: string): string {
  const text =
    replaceMember(earlier, "expect", expect) ??
    earlier.replace(/\}\s*$/, (end) => `,"expect":${JSON.stringify(expect)}${end}`);
  return replaceMember(text, "policy", hash) ?? text;
}

function* revisedLines(file: string, revisions: readonly Revision[], hash: string): Generator<string> {
  const expectations = new Map(revisions.map(({ line, expect }) => [line, expect]));
  for (const { line, bytes } of linesOfFile(readChunks(file), file)) {
    const expect = expectations.get(line);
    yield expect === undefined ? bytes.toString() : revisedLine(bytes.toString(), expect, hash);
  }
}

export function updateFile(file: string, revisions: readonly Revision[], hash: string): void {
  writeAtomically(file, revisedLines(file, revisions, hash));
}
