// An `import` would make Node scan the whole CommonJS package for its exports first, at every start.
import { createRequire } from "node:module";
import type * as TsMorph from "ts-morph";

export const tsMorph: typeof TsMorph = createRequire(import.meta.url)("ts-morph");
