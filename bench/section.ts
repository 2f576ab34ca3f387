import type { ScenarioName } from "./workloads/scenarios.ts";
import type { ShapeName } from "./workloads/shapes.ts";

export interface Options {
  readonly policies: readonly ScenarioName[];
  readonly shapes: readonly ShapeName[];
  /** In messages, ascending. */
  readonly sizes: readonly number[];
  /** How many checks are timed for each policy, shape and size. */
  readonly checks: number;
  /** Leaves out what takes minutes. */
  readonly quick: boolean;
  /** The folder that receives a CPU profile of each measurement. */
  readonly profile?: string | undefined;
}

/** One comparison, with the bound that it should keep. */
export interface Finding {
  /** What was compared. The summary shows the worst finding for each. */
  readonly measure: string;
  readonly where?: string | undefined;
  /** Absent, with the reason in `where`, if it could not be measured. */
  readonly value?: number | undefined;
  readonly unit: string;
  readonly bound: { readonly atMost: number } | { readonly atLeast: number };
}

export interface Point {
  readonly panel: string;
  readonly line: string;
  readonly messages: number;
  readonly microseconds: number;
}

export interface Outcome {
  /** The first row is the heading. */
  readonly table: readonly (readonly string[])[];
  readonly findings: readonly Finding[];
  readonly points?: readonly Point[];
}

export type Section = (options: Options) => Promise<Outcome>;

export function progress(text: string): void {
  console.error(`  ${text}`);
}
