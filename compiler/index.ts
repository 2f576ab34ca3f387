// `sasy/compiler`
export { type CompileOptions, type CompileResult, compile } from "./compile.ts";
export type { Diagnostic } from "./diagnostics/diagnostic.ts";
export { formatDiagnostic } from "./diagnostics/format.ts";
export type * from "./explain/explanation.ts";
export { type FormatOptions, formatExplanation } from "./explain/format.ts";
export { type ExplainOptions, explain } from "./explain/index.ts";
export { type LoadOptions, loadPolicy, PolicyError } from "./load.ts";
export type { PolicyUses } from "./uses.ts";
