import type { Name } from "../../../grammar/tree.ts";
import { declarationDuplicate } from "../../diagnostics/catalogue/names.ts";
import { placeOf } from "../../diagnostics/phrases.ts";
import { preludePath } from "../files.ts";
import type { Findings } from "../findings.ts";

/** Names that may each be declared once. */
export class UniqueNames {
  readonly #first = new Map<string, Name | undefined>();
  readonly #noun: string;
  readonly #findings: Findings;

  constructor(noun: string, findings: Findings, builtIn: readonly string[] = []) {
    this.#noun = noun;
    this.#findings = findings;
    for (const name of builtIn) this.#first.set(name, undefined);
  }

  /** False, with an error, if the name is taken. */
  claim(name: Name): boolean {
    if (!this.#first.has(name.text)) {
      this.#first.set(name.text, name);
      return true;
    }
    const span = this.#first.get(name.text)?.span;
    const first = span && span.file.path !== preludePath ? placeOf(span, name.span) : undefined;
    this.#findings.report(declarationDuplicate.at(name.span, { noun: this.#noun, name: name.text, first }));
    return false;
  }
}
