import { fileURLToPath } from "node:url";
import { defaultExclude, defineConfig } from "vitest/config";

// The same code in one file, which loads in a thirtieth of the time.
const chevrotain = fileURLToPath(new URL("../chevrotain.mjs", import.meta.resolve("chevrotain")));

/** Tests that kill processes, run other programs for real, or take long by their nature. */
const slow = [
  "adapters/file/{crash,size}.test.ts",
  "adapters/postgres/replicas.test.ts",
  "adapters/stores/*.test.ts",
  "bench/*.test.ts",
  "bundlers/projects.test.ts",
  "cli/package.test.ts",
  "cli/explain/page.test.ts",
  "editor/editors.test.ts",
  "examples/python/*.test.ts",
  "guard/**/real-*.test.ts",
  "server/{replicas,sdk}.test.ts",
];

export default defineConfig({
  resolve: { alias: { chevrotain } },
  test: {
    testTimeout: 120_000,
    hookTimeout: 120_000,
    projects: [
      {
        extends: true,
        test: { name: "quick", include: ["**/*.test.ts"], exclude: [...defaultExclude, ...slow] },
      },
      { extends: true, test: { name: "slow", include: slow } },
    ],
  },
});
