export const builtRuntime = new URL("../dist/runtime/index.js", import.meta.url);
export const builtCommand = new URL("../dist/cli/main.js", import.meta.url);

/** Inside the package, where a generated module's imports of `sasy` resolve to the build. */
export const outputFolder = new URL("out/", import.meta.url);

export function sourceOf(policy: string): URL {
  return new URL(`policies/${policy}.dl`, import.meta.url);
}

export function moduleOf(policy: string): URL {
  return new URL(`${policy}.js`, outputFolder);
}
