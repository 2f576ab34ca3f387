import { tsMorph } from "./ts-morph.ts";

const { ts } = tsMorph;

/** Strips the types from a generated module. Comments stay, so its rules can still be found. */
export function transpile(typescript: string, format: "esm" | "commonjs"): string {
  const module = format === "esm" ? ts.ModuleKind.ES2022 : ts.ModuleKind.CommonJS;
  const compilerOptions = { module, target: ts.ScriptTarget.ES2022, newLine: ts.NewLineKind.LineFeed };
  const { outputText } = ts.transpileModule(typescript, { compilerOptions });
  // The first line goes with the import below it, when that holds only types.
  const header = typescript.slice(0, typescript.indexOf("\n") + 1);
  return outputText.startsWith(header) ? outputText : header + outputText;
}
