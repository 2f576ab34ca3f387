// Reads a policy and what it includes.
import { createHash } from "node:crypto";
import { basename, dirname, isAbsolute, join, posix, relative, sep } from "node:path";
import { parse } from "../../grammar/index.ts";
import type { Include, Item, Name, SourceFile, SyntaxTree } from "../../grammar/tree.ts";
import * as faults from "../diagnostics/catalogue/files.ts";
import { nearest } from "../diagnostics/nearest.ts";
import { syntaxDiagnostic } from "../diagnostics/syntax.ts";
import { identityOf, libraryPaths, preludePath, type ReadFile, readLibrary } from "./files.ts";
import { type Findings, Refusal } from "./findings.ts";
import { policyLimits } from "./limits.ts";

/** Who wrote a file. A name that the policy takes over keeps its built-in meaning in the other two. */
export type Layer = "prelude" | "library" | "policy";

export interface Origin {
  readonly layer: Layer;
  /** The file as reasons name it. */
  readonly file: string;
}

export interface Placed<Kind extends Item["kind"] = Item["kind"]> extends Origin {
  readonly item: Extract<Item, { kind: Kind }>;
}

let preludeTree: SyntaxTree | undefined;

export class Sources {
  /** The policy's, then those of its includes. The prelude is not among them. */
  readonly trees: SyntaxTree[] = [];
  /** The paths of the policy and of its own includes. */
  readonly paths: string[] = [];
  /** The prelude's, if it was loaded. */
  prelude: SyntaxTree | undefined;
  /** The names in items that could not be parsed. */
  readonly skippedNames: Name[] = [];
  /** An included file's items stand in the place of its include. */
  readonly #items: Placed[] = [];
  readonly #seen = new Set<string>();
  readonly #root: SourceFile;
  /** Absent for a confined policy. */
  readonly #readFile: ReadFile | undefined;
  readonly #findings: Findings;
  #length = 0;

  constructor(root: SourceFile, readFile: ReadFile | undefined, findings: Findings) {
    this.#root = root;
    this.#readFile = readFile;
    this.#findings = findings;
  }

  load(withPrelude: boolean): void {
    if (withPrelude) {
      preludeTree ??= parse({ path: preludePath, text: readLibrary(preludePath) }).tree;
      this.prelude = preludeTree;
      for (const item of preludeTree.items) this.#items.push({ item, layer: "prelude", file: preludePath });
    }
    this.#seen.add(identityOf(this.#root.path));
    this.#add(this.#root, "policy", 0);
  }

  itemsOf<Kind extends Item["kind"]>(kind: Kind): Placed<Kind>[] {
    return this.#items.filter((placed): placed is Placed & Placed<Kind> => placed.item.kind === kind);
  }

  hash(): string {
    const texts = this.trees.map(({ file }) => file.text.replace(/^\uFEFF/, "").replace(/\r\n?/g, "\n"));
    return createHash("sha256")
      .update(texts.map((text) => `${text.trimEnd()}\n`).join("\0"))
      .digest("hex");
  }

  #add(source: SourceFile, layer: Layer, depth: number): void {
    const { tree, problems, skippedNames } = parse(source);
    this.trees.push(tree);
    this.#length += source.text.length;
    if (layer === "policy") this.paths.push(source.path);
    for (const problem of problems) this.#findings.report(syntaxDiagnostic(problem));
    for (const name of skippedNames) {
      this.#findings.excuse(name.text);
      this.skippedNames.push(name);
    }
    if (problems.length > 0 && tree.items.length === 0) this.#findings.excuseAll();
    const file =
      layer === "policy" ? relative(dirname(this.#root.path), source.path).replaceAll(sep, "/") : source.path;
    for (const item of tree.items) {
      if (item.kind === "include") this.#include(item, layer, depth + 1);
      else this.#items.push({ item, layer, file });
    }
  }

  #include(include: Include, from: Layer, depth: number): void {
    const { span } = include;
    const layer = include.library ? "library" : from;
    const source = layer === "library" ? this.#openLibrary(include) : this.#openOwn(include);
    if (!source) return;
    const { includeDepth, files, totalLength } = policyLimits;
    if (depth > includeDepth) throw new Refusal(faults.includeTooDeep.at(span, { limit: includeDepth }));
    if (this.trees.length >= files) {
      throw new Refusal(faults.policyTooLarge.at(span, { limit: files, unit: "file" }));
    }
    if (this.#length + source.text.length > totalLength) {
      throw new Refusal(faults.policyTooLarge.at(span, { limit: totalLength, unit: "character" }));
    }
    this.#add(source, layer, depth);
  }

  #isNew(identity: string): boolean {
    const before = this.#seen.size;
    return this.#seen.add(identity).size > before;
  }

  #openLibrary({ path: written, library, span }: Include): SourceFile | undefined {
    const path = library ? written : posix.join(posix.dirname(span.file.path), written);
    const known = libraryPaths();
    // A library may be made of files in a folder, which only the library itself includes.
    if (known.includes(path) || !library)
      return this.#isNew(path) ? { path, text: readLibrary(path) } : undefined;
    if (isPreludeAlias(path)) return undefined;
    const meant = known.find((other) => other === `sasy/${path}`) ?? nearest(path, known);
    this.#findings.report(faults.libraryUnknown.at(span, { path, nearest: meant, known }));
    this.#findings.excuseAll();
    return undefined;
  }

  #openOwn({ path: written, span }: Include): SourceFile | undefined {
    const path = isAbsolute(written) ? written : join(dirname(span.file.path), written);
    // To resolve a path would tell a confined policy which files exist.
    if (this.#readFile && !this.#isNew(identityOf(path))) return undefined;
    const read = this.#read(path);
    if (isPreludeAlias(written)) {
      if ("text" in read) this.#findings.report(faults.includeIgnored.at(span, { path: written }));
      return undefined;
    }
    if ("text" in read) return read;
    this.#findings.report(faults.includeUnreadable.at(span, { path: written, cause: read.cause }));
    this.#findings.excuseAll();
    return undefined;
  }

  #read(path: string): SourceFile | { readonly cause: string } {
    if (!this.#readFile) return { cause: "this policy may include only the standard library" };
    try {
      const text = this.#readFile(path);
      return text === undefined ? { cause: "there is no such file" } : { path, text };
    } catch (error) {
      return { cause: error instanceof Error ? error.message : String(error) };
    }
  }
}

/** Policies from other engines include their prelude by this name. */
function isPreludeAlias(path: string): boolean {
  return basename(path) === "common_policy.dl";
}
