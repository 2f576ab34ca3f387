import { Session } from "node:inspector/promises";

/**
 * Counts the calls and loop turns that V8 runs in the runtime and the stores, which no load on the machine
 * changes. Start it before they first run, since code that is already compiled has no counters in its loops.
 */
export async function startCounting() {
  const inspector = new Session();
  inspector.connect();
  await inspector.post("Profiler.enable");
  await inspector.post("Profiler.startPreciseCoverage", { callCount: true, detailed: true });
  return async (run: () => unknown): Promise<number> => {
    await inspector.post("Profiler.takePreciseCoverage");
    await run();
    const { result } = await inspector.post("Profiler.takePreciseCoverage");
    return result
      .filter(({ url }) => /\/(runtime\/(graph|input|log|session|store)|adapters\/\w+)\/\w+\.ts$/.test(url))
      .flatMap(({ functions }) => functions.flatMap(({ ranges }) => ranges))
      .reduce((sum, { count }) => sum + count, 0);
  };
}
