// Small projects for the tests of installs, each in a folder of its own.
import { join } from "node:path";
import { Host } from "../../../testing/host.ts";
import type { Sandbox } from "../../../testing/sandbox.ts";
import type { Environment } from "../../protocol.ts";

/** By path. An object is saved as JSON. */
export type Files = Readonly<Record<string, string | Uint8Array | object>>;

let folders = 0;

/** `$NPM` and `$PYPI` in a file or a command stand for the addresses of the mocks. */
export function projectIn(sandbox: Sandbox, files: Files = {}, environment: Environment = {}) {
  const cwd = join(sandbox.project, `app-${folders++}`);
  const addressed = (text: string) =>
    text.replaceAll("$NPM", sandbox.npm.url).replaceAll("$PYPI", sandbox.pypi.url);
  const write = (more: Files): void => {
    for (const [name, content] of Object.entries(more)) {
      const text = typeof content === "string" ? content : JSON.stringify(content);
      sandbox.write(join(cwd, name), content instanceof Uint8Array ? content : addressed(text));
    }
  };
  write({ "README.md": "", ...files });
  const judge = (command: string) => new Host(sandbox, { cwd, environment }).bash(addressed(command));
  return { cwd, write, judge };
}

/** The same files as Windows saves them. */
export function savedOnWindows(files: Files): Files {
  return Object.fromEntries(
    Object.entries(files).map(([name, content]) => {
      const text = typeof content === "string" ? content : JSON.stringify(content, undefined, 2);
      return [name, `\uFEFF${text.replaceAll("\n", "\r\n")}`];
    }),
  );
}
