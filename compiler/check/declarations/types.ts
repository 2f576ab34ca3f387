import type { Attribute, Name, TypeDeclaration } from "../../../grammar/tree.ts";
import { stronglyConnected } from "../../core/components.ts";
import type { AdtType, Field, Type } from "../../core/program.ts";
import { branchUnknown, typeUnknown } from "../../diagnostics/catalogue/names.ts";
import { typeCyclic, unionMixed } from "../../diagnostics/catalogue/types.ts";
import { likeliest, nearest } from "../../diagnostics/nearest.ts";
import type { Findings } from "../findings.ts";
import { faultyType, nameOf, primitiveSorts } from "../types/cell.ts";
import { Hierarchy } from "./hierarchy.ts";
import { UniqueNames } from "./unique.ts";

export interface Branch {
  readonly type: AdtType;
  readonly fields: readonly Field[];
}

/** `Name(a: symbol, b: number)` */
export function signatureOf(name: string, fields: readonly Field[]): string {
  const parts = fields.map((field) => `${field.name && `${field.name}: `}${nameOf(field.type)}`);
  return `${name}(${parts.join(", ")})`;
}

export function sameTypes(left: readonly Field[], right: readonly Field[]): boolean {
  return (
    left.length === right.length &&
    left.every(({ type }, index) => type === faultyType || type === right[index]?.type)
  );
}

/** The declared types, each reduced to a primitive, a record or an ADT. */
export class Types {
  readonly hierarchy = new Hierarchy();
  readonly #types = new Map<string, Type>(primitiveSorts.map((name) => [name, name]));
  readonly #branches = new Map<string, Branch>();
  readonly #findings: Findings;

  constructor(declarations: readonly TypeDeclaration[], findings: Findings) {
    this.#findings = findings;
    const names = new UniqueNames("type", findings, primitiveSorts);
    const branchNames = new UniqueNames("branch", findings);
    const derived = new Map<string, { name: Name; bases: readonly Name[] }>();
    // Fields are filled in last, since they may name any type, their own too.
    const unfilled: [fields: Field[], attributes: readonly Attribute[]][] = [];
    const later = (attributes: readonly Attribute[]): Field[] => {
      const fields: Field[] = [];
      unfilled.push([fields, attributes]);
      return fields;
    };
    for (const { name, definition } of declarations) {
      if (!names.claim(name)) continue;
      this.hierarchy.add(name.text, definition);
      if (definition.kind === "record") {
        this.#types.set(name.text, { kind: "record", name: name.text, fields: later(definition.fields) });
      } else if (definition.kind === "adt") {
        const branches = definition.branches
          .filter((branch) => branchNames.claim(branch.name))
          .map((branch) => ({ name: branch.name.text, fields: later(branch.fields) }));
        const type: AdtType = { kind: "adt", name: name.text, branches };
        this.#types.set(name.text, type);
        for (const branch of branches) this.#branches.set(branch.name, { type, fields: branch.fields });
      } else {
        this.#types.set(name.text, faultyType);
        derived.set(name.text, {
          name,
          bases: definition.kind === "union" ? definition.members : [definition.base],
        });
      }
    }
    this.#reduce(derived);
    for (const [fields, attributes] of unfilled) {
      for (const field of this.fieldsOf(attributes, "field")) fields.push(field);
    }
  }

  named({ text: name, span }: Name): Type {
    const type = this.#types.get(name);
    if (!type && !this.#findings.isExcused(name)) {
      this.#findings.report(typeUnknown.at(span, { name, nearest: nearest(name, this.#types.keys()) }));
    }
    return type ?? faultyType;
  }

  branch({ text: name, span }: Name): Branch | undefined {
    const branch = this.#branches.get(name);
    if (!branch && !this.#findings.isExcused(name)) {
      this.#findings.report(
        branchUnknown.at(span, { name, nearest: likeliest(name, [...this.#branches.keys()]) }),
      );
    }
    return branch;
  }

  fieldsOf(attributes: readonly Attribute[], noun: "field" | "column"): Field[] {
    const names = new UniqueNames(noun, this.#findings);
    return attributes.map(({ name, type }) => {
      names.claim(name);
      return { name: name.text, type: this.named(type) };
    });
  }

  #reduce(derived: ReadonlyMap<string, { name: Name; bases: readonly Name[] }>): void {
    const graph = new Map([...derived].map(([name, { bases }]) => [name, bases.map((base) => base.text)]));
    for (const [first = "", ...others] of stronglyConnected(graph)) {
      const declared = derived.get(first);
      if (!declared) continue;
      const { span } = declared.name;
      if (others.length > 0 || graph.get(first)?.includes(first)) {
        this.#findings.report(typeCyclic.at(span, { name: first }));
        continue;
      }
      const bases = new Set(declared.bases.map((base) => this.named(base)));
      const [type, other] = bases;
      if (!type || bases.has(faultyType)) continue;
      if (!other) this.#types.set(first, type);
      else
        this.#findings.report(
          unionMixed.at(span, { name: first, first: nameOf(type), other: nameOf(other) }),
        );
    }
  }
}
