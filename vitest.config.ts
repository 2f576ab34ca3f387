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
  "{cli/query,compiler/interpreter}/conformance.test.ts",
  "cli/package.test.ts",
  "cli/explain/page.test.ts",
  "compiler/check/limits.test.ts",
  "compiler/explain/replay.test.ts",
  "compiler/rewrite/factor.test.ts",
  "compiler/strategies/wordings.test.ts",
  "compiler/testing/{comparison,strict}.test.ts",
  "editor/editors.test.ts",
  "examples/examples.test.ts",
  "examples/python/*.test.ts",
  "guard/**/real-*.test.ts",
  "guard/commands/commands.test.ts",
  "guard/core/packages/{cases,npm/install}.test.ts",
  "guard/conformance.test.ts",
  "guard/daemon/broken.test.ts",
  "runtime/{evaluator,session}/limits.test.ts",
  "runtime/{growth,memory}.test.ts",
  "server/{kills,limits,replicas,sdk,serve}.test.ts",
];

/** These run agent frameworks, in processes that cannot connect to anything. */
const frameworks = ["adapters/*.test.ts", "adapters/{adk,ai,langchain,loop,openai-agents}/*.test.ts"];

/** These replace a module or a global for good. */
const isolated = ["adapters/file/file.test.ts", "adapters/otel/otel.test.ts"];

export default defineConfig({
  resolve: { alias: { chevrotain } },
  test: {
    testTimeout: 120_000,
    hookTimeout: 120_000,
    // Node loads the build as it is.
    server: { deps: { external: [/\/dist\//] } },
    projects: [
      {
        extends: true,
        test: {
          name: "quick",
          include: ["**/*.test.ts"],
          exclude: [...defaultExclude, ...slow, ...frameworks, ...isolated],
          // Files share a process, and so the compiler once it is loaded and warm. A test undoes what it changes.
          isolate: false,
        },
      },
      {
        extends: true,
        test: {
          name: "quick-frameworks",
          include: frameworks,
          setupFiles: "adapters/testing/offline.ts",
          isolate: false,
        },
      },
      { extends: true, test: { name: "quick-isolated", include: isolated } },
      { extends: true, test: { name: "slow", include: slow } },
    ],
  },
});
