import { fileURLToPath } from "node:url";
import { defineConfig } from "vitest/config";

// The same code in one file, which loads in a thirtieth of the time.
const chevrotain = fileURLToPath(new URL("../chevrotain.mjs", import.meta.resolve("chevrotain")));

export default defineConfig({
  resolve: { alias: { chevrotain } },
  test: { include: ["**/*.test.ts"], testTimeout: 120_000, hookTimeout: 120_000 },
});
