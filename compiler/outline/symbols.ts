// Ties every name in a policy's files to what it stands for.
import { join } from "node:path";
import { commentsAbove, readAnnotation } from "../../grammar/annotations.ts";
import { placesOfVariablesIn } from "../../grammar/placeholders.ts";
import type { Item, Name, Rule, Span, SyntaxTree, TypeDeclaration } from "../../grammar/tree.ts";
import { descendants, partsOf } from "../../grammar/walk.ts";
import type { Functor } from "../check/declarations/functors.ts";
import type { RelationSymbol } from "../check/declarations/relations.ts";
import { signatureOf } from "../check/declarations/types.ts";
import type { PolicyModel } from "../check/index.ts";
import type { Layer } from "../check/sources.ts";
import { nameOf } from "../check/types/cell.ts";
import type { Place, PolicySymbol, RuleOutline } from "./outline.ts";

type Description = Omit<PolicySymbol, "docs" | "definitions" | "references">;
type Draft = Description & { docs: string; readonly definitions: Place[]; readonly references: Place[] };

/** Where a path such as `sasy/flow.dl` lies on disk. */
function libraryFile(path: string): string {
  return join(import.meta.dirname, "..", "..", "stdlib", path.slice("sasy/".length));
}

function textOf({ file, start, end }: Span): string {
  return file.text.slice(start, end);
}

export class SymbolTable {
  readonly rules: RuleOutline[] = [];
  readonly #drafts = new Map<unknown, Draft>();
  readonly #model: PolicyModel;
  readonly #costOf: (rule: Rule) => string | undefined;

  constructor(model: PolicyModel, costOf: (rule: Rule) => string | undefined) {
    this.#model = model;
    this.#costOf = costOf;
    const { sources, relations, functors } = model;
    const trees = [...(sources.prelude ? [sources.prelude] : []), ...sources.trees];
    const items = trees.flatMap((tree) => this.#itemsOf(tree));
    // Declarations go first, so that a name which is used above its declaration still finds it.
    for (const { item, layer, docs } of items) this.#declare(item, layer, docs);
    for (const functor of functors.all)
      if (functors.find(functor.name, "policy") === functor) this.#functor(functor);
    for (const { item, layer, docs } of items) this.#use(item, layer, docs);
    for (const name of sources.skippedNames)
      this.#refer(this.#relation(relations.find(name.text, "policy")), name.span);
  }

  get symbols(): PolicySymbol[] {
    return [...this.#drafts.values()];
  }

  #itemsOf({ file, items, comments }: SyntaxTree): { item: Item; layer: Layer; docs: string }[] {
    const { prelude, paths } = this.#model.sources;
    const layer = file === prelude?.file ? "prelude" : paths.includes(file.path) ? "policy" : "library";
    const above = commentsAbove(items, comments);
    return items.map((item) => {
      const prose = (above.get(item) ?? []).filter((comment) => !readAnnotation(comment)?.wellFormed);
      return { item, layer, docs: prose.map(({ text }) => text.replace(/^\/\/+ ?/, "")).join("\n") };
    });
  }

  #declare(item: Item, layer: Layer, docs: string): void {
    const { relations, functors } = this.#model;
    if (item.kind === "relation") {
      for (const { text, span } of item.names)
        this.#define(this.#relation(relations.find(text, layer)), span, docs);
    } else if (item.kind === "functor") {
      const draft = this.#functor(functors.find(item.name.text, layer), layer === "policy");
      this.#define(draft, item.name.span, docs);
    } else if (item.kind === "type") this.#declareType(item, layer === "policy", docs);
  }

  #declareType({ name, definition, span }: TypeDeclaration, own: boolean, docs: string): void {
    const signature = textOf(span);
    const fields = definition.kind === "record" && {
      fields: definition.fields.map((field) => field.name.text),
    };
    const type = this.#draft(`type ${name.text}`, () => ({
      kind: "type",
      name: name.text,
      signature,
      own,
      ...fields,
    }));
    this.#define(type, name.span, docs);
    for (const {
      name: { text, span },
    } of definition.kind === "adt" ? definition.branches : [])
      this.#define(
        this.#draft(`branch ${text}`, () => ({ kind: "branch", name: text, signature, own })),
        span,
        docs,
      );
  }

  #use(item: Item, layer: Layer, docs: string): void {
    for (const { text, span } of typeNamesIn(item)) this.#refer(this.#drafts.get(`type ${text}`), span);
    for (const { text, span } of item.kind === "directive" ? item.relations : [])
      this.#refer(this.#relation(this.#model.relations.find(text, layer)), span);
    if (item.kind === "rule") this.#rule(item, layer, docs);
  }

  #rule(item: Rule, layer: Layer, docs: string): void {
    const { relations, functors } = this.#model;
    const { file, line } = this.#placeOf(item.span);
    const lastLine = line + (textOf(item.span).match(/\r\n?|\n/g)?.length ?? 0);
    const rule: RuleOutline = { file, line, lastLine, cost: () => this.#costOf(item) };
    if (layer === "policy") this.rules.push(rule);
    const variables = new Map<string, Draft>();
    for (const node of descendants(partsOf(item))) {
      if (node.kind === "atom") {
        const draft = this.#relation(relations.find(node.relation.text, layer));
        if (item.heads.includes(node)) this.#define(draft, node.relation.span, draft?.own ? docs : "");
        else this.#refer(draft, node.relation.span);
      } else if (node.kind === "functor")
        this.#refer(this.#functor(functors.find(node.name.text, layer)), node.name.span);
      else if (node.kind === "branch")
        this.#refer(this.#drafts.get(`branch ${node.name.text}`), node.name.span);
      else if (node.kind === "cast") this.#refer(this.#drafts.get(`type ${node.type.text}`), node.type.span);
      else if (node.kind === "variable" && layer === "policy") {
        const { name, span } = node;
        const known = variables.get(name);
        const draft =
          known ?? this.#draft(node, () => ({ kind: "variable", name, signature: name, own: true, rule }));
        variables.set(name, draft);
        if (known) this.#refer(draft, span);
        else this.#define(draft, span, "");
      }
    }
    for (const { span } of item.annotations) {
      for (const { name, offset } of placesOfVariablesIn(textOf(span))) {
        const start = span.start + offset;
        this.#refer(variables.get(name), {
          ...span,
          start,
          end: start + name.length,
          column: span.column + offset,
        });
      }
    }
  }

  #relation(symbol: RelationSymbol | undefined): Draft | undefined {
    return (
      symbol &&
      this.#draft(symbol, () => {
        const { name, span, typeNames } = symbol;
        const columns = symbol.columns.map(
          (column, at) =>
            `${column.name}: ${typeNames?.[at] ?? nameOf("cell" in column ? column.cell.settled : column.type)}`,
        );
        const own = this.#model.sources.paths.includes(span.file.path);
        return { kind: "relation", name, signature: `.decl ${name}(${columns.join(", ")})`, own };
      })
    );
  }

  #functor(functor: Functor | undefined, declared = false): Draft | undefined {
    return (
      functor &&
      this.#draft(functor, () => {
        const { name, parameters, result, callee } = functor;
        const signature = `.functor ${signatureOf(name, parameters)}: ${nameOf(result)}`;
        return { kind: "functor", name, signature, own: declared && callee.kind === "custom" };
      })
    );
  }

  #draft(key: unknown, describe: () => Description): Draft {
    const draft = this.#drafts.get(key) ?? { ...describe(), docs: "", definitions: [], references: [] };
    this.#drafts.set(key, draft);
    return draft;
  }

  #define(draft: Draft | undefined, span: Span, docs: string): void {
    if (!draft) return;
    if (draft.definitions.length === 0) draft.docs = docs;
    const place = this.#placeOf(span);
    draft.definitions.push(place);
    draft.references.push(place);
  }

  #refer(draft: Draft | undefined, span: Span): void {
    draft?.references.push(this.#placeOf(span));
  }

  #placeOf({ file: { path }, line, column, start, end }: Span): Place {
    const file = this.#model.sources.paths.includes(path) ? path : libraryFile(path);
    return { file, line, column, length: end - start };
  }
}

function typeNamesIn(item: Item): Name[] {
  if (item.kind === "relation") return item.attributes.map(({ type }) => type);
  if (item.kind === "functor") return [...item.parameters.map(({ type }) => type), item.result];
  if (item.kind !== "type") return [];
  const { definition } = item;
  if (definition.kind === "subtype") return [definition.base];
  if (definition.kind === "union") return [...definition.members];
  const fields =
    definition.kind === "record" ? definition.fields : definition.branches.flatMap((branch) => branch.fields);
  return fields.map(({ type }) => type);
}
