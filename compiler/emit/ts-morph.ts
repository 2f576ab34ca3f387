// An `import` would make Node scan the whole CommonJS package for its exports first, at every start.
import { createRequire } from "node:module";
import type * as TsMorph from "ts-morph";

// In a CommonJS bundle there is no `import.meta`, and the bundler has followed the `require`.
export const tsMorph: typeof TsMorph = import.meta.url
  ? createRequire(import.meta.url)("ts-morph")
  : require("ts-morph");
