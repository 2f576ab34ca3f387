import type { Atom, Name, Span } from "../../../grammar/tree.ts";
import { builtinFunctors } from "../../../stdlib/catalogue.ts";
import type { Field } from "../../core/program.ts";
import * as faults from "../../diagnostics/catalogue/names.ts";
import { declarationShadows } from "../../diagnostics/catalogue/warnings.ts";
import { nearest } from "../../diagnostics/nearest.ts";
import { libraryDeclaring } from "../files.ts";
import type { Findings } from "../findings.ts";
import type { Layer, Placed, Sources } from "../sources.ts";
import { Cell } from "../types/cell.ts";
import { sameTypes, signatureOf, type Types } from "./types.ts";
import { UniqueNames } from "./unique.ts";

/** A policy does not see these. */
const hiddenNames: readonly string[] = ["CurrentAncestor", "KnownStart"];

/** Policies older than these relations may use the names for their own. */
const yieldingNames: ReadonlySet<string> = new Set([
  ...["ToolStarted", "ToolFailed", "DependsOn", "Before", "MessagePlace", "Now", "Context_LastUser"],
  ...hiddenNames,
]);

export interface RelationSymbol {
  readonly name: string;
  readonly span: Span;
  readonly builtIn: boolean;
  /** A declared column has its type; the others have a cell that all uses share. */
  readonly columns: readonly (Field | { readonly name: string; readonly cell: Cell })[];
  readonly declared: boolean;
  /** The columns' types as the declaration names them. */
  readonly typeNames?: readonly string[];
  /** A policy may add rules to it. */
  readonly open: boolean;
  supplied: boolean;
}

export class Relations {
  readonly outputs = new Set<RelationSymbol>();
  readonly #builtIn = new Map<string, RelationSymbol>();
  readonly #own = new Map<string, RelationSymbol>();
  readonly #read = new Set<RelationSymbol>();
  readonly #findings: Findings;

  constructor(sources: Sources, types: Types, findings: Findings) {
    this.#findings = findings;
    const names = new UniqueNames("relation", findings);
    for (const { item, layer } of sources.itemsOf("relation")) {
      const columns = types.fieldsOf(item.attributes, "column");
      const typeNames = item.attributes.map(({ type }) => type.text);
      for (const name of item.names) {
        const builtIn = layer === "prelude" || (layer !== "policy" && yieldingNames.has(name.text));
        const open = layer !== "prelude" || item.qualifiers.some(({ text }) => text === "overridable");
        const symbol = {
          name: name.text,
          span: name.span,
          builtIn,
          columns,
          declared: true,
          typeNames,
          open,
          supplied: false,
        };
        if (builtIn) this.#builtIn.set(name.text, symbol);
        else if (names.claim(name)) this.#declare(symbol, columns, layer);
      }
    }
    const idle = new Set([...yieldingNames].filter((name) => this.#visibleBuiltIn(name, "policy")));
    for (const { item, layer } of sources.itemsOf("rule")) {
      for (const head of layer === "prelude" ? [] : item.heads) {
        this.#define(head, layer);
        if (layer === "policy") idle.delete(head.relation.text);
      }
    }
    for (const name of idle) {
      const own = this.#own.get(name);
      if (own && !findings.isExcused(name)) findings.report(declarationShadows.at(own.span, own));
    }
    for (const directive of sources.itemsOf("directive")) this.#direct(directive);
  }

  get all(): RelationSymbol[] {
    return [...this.#builtIn.values(), ...this.#own.values()];
  }

  builtIn(name: string): RelationSymbol | undefined {
    return this.#builtIn.get(name);
  }

  find(name: string, layer: Layer): RelationSymbol | undefined {
    const builtIn = this.#visibleBuiltIn(name, layer);
    return layer === "policy" ? (this.#own.get(name) ?? builtIn) : (builtIn ?? this.#own.get(name));
  }

  /** Whether the atom is `has(x.name)`, which it is unless the policy has a relation of that name. */
  isPresenceTest({ relation }: Atom, layer: Layer): boolean {
    return relation.text === "has" && (layer !== "policy" || !this.#own.has("has"));
  }

  /** Like `find`, for a name that a body or a directive reads. An unknown one is an error. */
  read({ text: name, span }: Name, layer: Layer): RelationSymbol | undefined {
    const symbol = this.find(name, layer);
    if (symbol) this.#read.add(symbol);
    else if (!this.#findings.isExcused(name)) {
      const library = libraryDeclaring(name);
      const meant = library ? undefined : nearest(name, this.#visibleNames());
      const isFunctor = builtinFunctors.has(name);
      this.#findings.report(faults.relationUnknown.at(span, { name, nearest: meant, library, isFunctor }));
      if (meant) this.#findings.excuse(meant);
    }
    return symbol;
  }

  /** Call it once every body has been read. */
  reportUnread(): void {
    for (const symbol of this.#own.values()) {
      const { name, span, declared } = symbol;
      if (declared || this.#read.has(symbol) || this.#findings.isExcused(name)) continue;
      const library = libraryDeclaring(name);
      const open = this.#visibleNames().filter((other) => this.find(other, "policy")?.open);
      const meant = library ? undefined : nearest(name, open);
      this.#findings.report(faults.relationUndeclaredUnread.at(span, { name, nearest: meant, library }));
    }
  }

  #visibleBuiltIn(name: string, layer: Layer): RelationSymbol | undefined {
    return layer === "policy" && hiddenNames.includes(name) ? undefined : this.#builtIn.get(name);
  }

  #visibleNames(): string[] {
    return [...this.#own.keys(), ...[...this.#builtIn.keys()].filter((name) => !hiddenNames.includes(name))];
  }

  /** The built-in relation that a declaration or a head of this name refers to. */
  #reserved(name: string, layer: Layer): RelationSymbol | undefined {
    return layer === "policy" && yieldingNames.has(name) ? undefined : this.#builtIn.get(name);
  }

  /** To declare a built-in relation as it is changes nothing. */
  #declare(symbol: RelationSymbol, columns: readonly Field[], layer: Layer): void {
    const { name, span } = symbol;
    const expected = this.#reserved(name, layer)?.columns.filter((column) => "type" in column);
    if (!expected) this.#own.set(name, symbol);
    else if (!sameTypes(columns, expected)) {
      this.#findings.report(
        faults.declarationConflict.at(span, { name, signature: signatureOf(name, expected) }),
      );
      // Its uses follow this declaration, and would each be a further error.
      this.#own.set(name, symbol);
    }
  }

  #define({ relation: { text: name, span }, args }: Atom, layer: Layer): void {
    if (this.#own.has(name) || this.#reserved(name, layer)) return;
    const taken = new Set<string>();
    const columns = args.map((argument, index) => {
      let column = argument.kind === "variable" ? argument.name : `column${index + 1}`;
      while (taken.has(column)) column += `_${index + 1}`;
      taken.add(column);
      return { name: column, cell: Cell.open() };
    });
    this.#own.set(name, {
      name,
      span,
      builtIn: false,
      columns,
      declared: false,
      open: true,
      supplied: false,
    });
  }

  #direct({ item, layer }: Placed<"directive">): void {
    for (const name of item.relations) {
      const symbol = this.read(name, layer);
      if (!symbol) continue;
      if (item.directive === "output") this.outputs.add(symbol);
      if (item.directive !== "input" || symbol.supplied) continue;
      if (layer === "prelude") symbol.supplied = true;
      else this.#findings.report(faults.inputUnsupported.at(name.span, { name: name.text }));
    }
  }
}
