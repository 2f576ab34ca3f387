// The policies that the open files belong to, checked as the editor has them and not as they are saved.
import { existsSync, readFileSync } from "node:fs";
import { basename, dirname, join, resolve } from "node:path";
import { globSync } from "tinyglobby";
import { type Outline, outline, type Tool } from "../compiler/index.ts";

export interface ToolSource {
  /** Default: `tools.json` beside the policy, if it is there. */
  readonly toolsFile: string | undefined;
  readTools(file: string): Tool[];
}

export interface CheckedPolicy {
  readonly outline: Outline;
  readonly tools: readonly Tool[];
}

/** How far above an included file its policy is looked for. */
const foldersAbove = 3;

export class Workspace {
  readonly #texts = new Map<string, string>();
  readonly #checked = new Map<string, CheckedPolicy>();
  /** The last outline of each policy, however outdated, makes the next one quicker. */
  readonly #previous = new Map<string, Outline>();
  /** For each open file, the policy that includes it, or itself. */
  readonly #roots = new Map<string, string>();
  readonly #toolSource: ToolSource;
  readonly #warn: (message: string) => void;

  constructor(toolSource: ToolSource, warn: (message: string) => void) {
    this.#toolSource = toolSource;
    this.#warn = warn;
  }

  /** `undefined` closes the file. */
  setText(file: string, text: string | undefined): void {
    if (text === undefined) {
      this.#texts.delete(file);
      this.#previous.clear();
    } else this.#texts.set(file, text);
    this.#checked.clear();
  }

  /** Files on disk, or what includes what, may have changed. */
  refresh(): void {
    this.#checked.clear();
    this.#roots.clear();
  }

  policyOf(file: string): CheckedPolicy {
    const known = this.#roots.get(file);
    const root =
      known !== undefined && this.#check(known).outline.files.includes(file) ? known : this.#rootOf(file);
    this.#roots.set(file, root);
    return this.#check(root);
  }

  /** A file that a policy includes means little alone, and would show errors that it does not have. */
  #rootOf(file: string, below: readonly string[] = []): string {
    const includer = neighboursOf(file).find(
      (other) =>
        ![file, ...below].includes(other) &&
        this.#read(other)?.includes(basename(file)) &&
        this.#check(other).outline.files.includes(file),
    );
    return includer === undefined ? file : this.#rootOf(includer, [...below, file]);
  }

  #check(file: string): CheckedPolicy {
    const known = this.#checked.get(file);
    if (known) return known;
    const tools = this.#toolsFor(file);
    const readFile = (path: string): string | undefined => this.#read(path);
    const options = { file, readFile, tools, previous: this.#previous.get(file) };
    const checked = { outline: outline(readFile(file) ?? "", options), tools: tools ?? [] };
    this.#previous.set(file, checked.outline);
    this.#checked.set(file, checked);
    return checked;
  }

  #read(path: string): string | undefined {
    // An editor shows no byte order mark, and counts its columns without it.
    return (
      this.#texts.get(path) ??
      (existsSync(path) ? readFileSync(path, "utf8").replace(/^\uFEFF/, "") : undefined)
    );
  }

  #toolsFor(policy: string): Tool[] | undefined {
    const { toolsFile, readTools } = this.#toolSource;
    const file = resolve(toolsFile ?? join(dirname(policy), "tools.json"));
    if (toolsFile === undefined && !existsSync(file)) return undefined;
    try {
      return readTools(file);
    } catch (error) {
      this.#warn(`sasy cannot use ${file}: ${error instanceof Error ? error.message : String(error)}`);
      return undefined;
    }
  }
}

function neighboursOf(file: string): string[] {
  if (!existsSync(file)) return [];
  const folders = [dirname(file)];
  while (folders.length <= foldersAbove) folders.push(dirname(folders.at(-1) as string));
  return [...new Set(folders)].flatMap((cwd) =>
    globSync("*.dl", { cwd })
      .sort()
      .map((name) => join(cwd, name)),
  );
}
