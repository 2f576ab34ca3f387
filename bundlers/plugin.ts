import { createUnplugin, type UnpluginInstance, type UnpluginMessage } from "unplugin";
import { type Diagnostic, formatDiagnostic } from "../compiler/index.ts";
import { type PluginOptions, policyModule } from "./module.ts";

/** The place is that of the first. Bundlers count columns from 0. */
function messageOf(diagnostics: readonly Diagnostic[]): UnpluginMessage {
  const [{ file, line, column }] = diagnostics as [Diagnostic];
  return {
    message: diagnostics.map(formatDiagnostic).join("\n"),
    id: file,
    loc: { file, line, column: column - 1 },
  };
}

const policyFile = /\.dl$/;

export const plugin: UnpluginInstance<PluginOptions | undefined, false> = createUnplugin((options) => ({
  name: "sasy",
  enforce: "pre",
  esbuild: { onLoadFilter: policyFile },
  transform: {
    filter: { id: policyFile },
    handler(source, file) {
      const { code, diagnostics, watched } = policyModule(source, file, options);
      for (const included of watched) this.addWatchFile(included);
      const errors = diagnostics.filter(({ severity }) => severity === "error");
      for (const warning of diagnostics) if (!errors.includes(warning)) this.warn(messageOf([warning]));
      if (errors.length > 0) this.error(messageOf(errors));
      return { code, map: null };
    },
  },
}));
