// `sasy/next`
import type { PluginOptions } from "./module.ts";

export type { PluginOptions };

interface WebpackConfig {
  readonly module: { readonly rules: unknown[] };
}

/** The parts of a Next.js configuration that are added to. */
interface Bundling {
  readonly turbopack?: { readonly rules?: object };
  readonly webpack?: ((config: WebpackConfig, context: unknown) => WebpackConfig) | null;
}

/** Lets a Next.js application `import policy from "./policy.dl"`, under Turbopack and under webpack. */
export function withSasy<Config extends object>(config: Config, options: PluginOptions = {}): Config {
  const { turbopack, webpack } = config as Bundling;
  const loader = { loader: "sasy/loader", options };
  return {
    ...config,
    turbopack: { ...turbopack, rules: { ...turbopack?.rules, "*.dl": { loaders: [loader], as: "*.js" } } },
    webpack(own: WebpackConfig, context: unknown): WebpackConfig {
      own.module.rules.push({ test: /\.dl$/, use: [loader] });
      return webpack ? webpack(own, context) : own;
    },
  };
}
