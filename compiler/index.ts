// `sasy/compiler`
export { type CompileOptions, type CompileResult, compile } from "./compile.ts";
export type { Diagnostic } from "./diagnostics/diagnostic.ts";
export { formatDiagnostic } from "./diagnostics/format.ts";
export type * from "./explain/explanation.ts";
export { type FormatOptions, formatExplanation } from "./explain/format.ts";
export { type ExplainOptions, explain } from "./explain/index.ts";
export { createExplainer, type PolicyExplainer } from "./explain/public.ts";
export { type LoadOptions, loadPolicy, PolicyError } from "./load.ts";
export { formatPolicy, type OutlineOptions, outline } from "./outline/index.ts";
export type * from "./outline/outline.ts";
export type { Tool } from "./tools/check.ts";
export { argumentNames } from "./tools/schema.ts";
export type { PolicyUses } from "./uses.ts";
