/** Seeded and short, unless `SASY_RUNS` (a factor) and `SASY_SEED` ask for another search. */
export function runs(usual: number): { numRuns: number; seed: number } {
  return {
    numRuns: Math.ceil(usual * Number(process.env.SASY_RUNS ?? 1)),
    seed: Number(process.env.SASY_SEED ?? 1),
  };
}

/** A longer search has no deadline. */
export const timeout = process.env.SASY_RUNS ? 0 : 300_000;
