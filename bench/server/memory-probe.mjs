// Loaded into the server under test, which then reports its memory on SIGUSR2.
process.on("SIGUSR2", () => {
  globalThis.gc();
  process.stdout.write(`${JSON.stringify({ memory: process.memoryUsage() })}\n`);
});
