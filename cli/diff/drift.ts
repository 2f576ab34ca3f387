// Decisions that keep their verdict and change otherwise.

import type { Decision } from "../../runtime/index.ts";
import { visibleLine } from "../../stdlib/text/visible.ts";

/** One difference, such as `no longer has the transform "redact"`, with the decisions that show it. */
export interface Drift {
  readonly change: string;
  count: number;
  /** The first such decision. */
  readonly file: string;
  readonly line: number;
}

/** Without the rules' places, which any edit moves. */
function detailsOf({ reasons, transforms }: Decision): Set<string> {
  return new Set([
    ...transforms.map((transform) => `has the transform ${JSON.stringify(transform)}`),
    ...reasons.map(({ kind, message, suggestion }) => {
      const advice = suggestion === "" ? "" : ` and suggests ${JSON.stringify(suggestion)}`;
      return `gives the ${kind} reason ${JSON.stringify(message)}${advice}`;
    }),
  ]);
}

export function changesBetween(old: Decision, changed: Decision): string[] {
  const [before, after] = [detailsOf(old), detailsOf(changed)];
  return [
    ...[...before].filter((detail) => !after.has(detail)).map((detail) => `no longer ${detail}`),
    ...[...after].filter((detail) => !before.has(detail)).map((detail) => `now ${detail}`),
  ];
}

/** Computed reasons can differ at every check. */
const listed = 20;

export function formatDrifts(drifts: readonly Drift[]): string[] {
  if (drifts.length === 0) return [];
  const lines = drifts
    .slice(0, listed)
    .flatMap(({ change, count, file, line }) => [
      `  ${change}`,
      `    ${file}:${line}${count > 1 ? ` and ${count - 1} more` : ""}`,
    ]);
  const rest = drifts.length > listed ? [`  and ${drifts.length - listed} more, which --json lists`] : [];
  return ["Same verdict, other reasons or transforms", ...lines, ...rest, ""].map(visibleLine);
}
