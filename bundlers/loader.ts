// `sasy/loader`: Turbopack takes no plugins, only loaders of webpack's kind.
import { formatDiagnostic } from "../compiler/index.ts";
import { type PluginOptions, policyModule } from "./module.ts";

interface LoaderContext {
  readonly resourcePath: string;
  getOptions(): PluginOptions;
  addDependency(file: string): void;
  emitError(error: Error): void;
  emitWarning(warning: Error): void;
}

export default function loader(this: LoaderContext, source: string): string {
  const { code, diagnostics, watched } = policyModule(source, this.resourcePath, this.getOptions());
  for (const file of watched) this.addDependency(file);
  for (const diagnostic of diagnostics) {
    // A stack would point into this loader, and hide the place in the policy.
    const report = Object.assign(new Error(formatDiagnostic(diagnostic)), { stack: undefined });
    if (diagnostic.severity === "error") this.emitError(report);
    else this.emitWarning(report);
  }
  return code;
}
