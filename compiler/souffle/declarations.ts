import type { AdtType, CustomFunctor, Field, RecordType, Relation, Type } from "../core/program.ts";
import { Names, type ProgramNames } from "./names.ts";

function typeName(type: Type, names: ProgramNames): string {
  return typeof type === "string" ? type : names.types.of(type);
}

function fieldList(fields: readonly Field[], names: ProgramNames): string {
  const own = new Names<Field>();
  return fields.map((field) => `${own.of(field)}: ${typeName(field.type, names)}`).join(", ");
}

/** The named types among `used`, and those that their fields need. */
export function typeDeclarations(used: readonly Type[], names: ProgramNames): string[] {
  const isNamed = (type: Type): type is RecordType | AdtType => typeof type !== "string";
  const types = new Set(used.filter(isNamed));
  for (const type of types) {
    const fields = type.kind === "record" ? type.fields : type.branches.flatMap((branch) => branch.fields);
    for (const field of fields) if (isNamed(field.type)) types.add(field.type);
  }
  return [...types].map((type) => {
    const start = `.type ${typeName(type, names)} =`;
    if (type.kind === "record") return `${start} [${fieldList(type.fields, names)}]`;
    const branches = type.branches.map(
      (each) => `${names.branches.of(each)} {${fieldList(each.fields, names)}}`,
    );
    return `${start} ${branches.join("\n    | ")}`;
  });
}

/** Soufflé passes records only to a `stateful` functor, which receives its tables too. */
export function functorDeclaration(functor: CustomFunctor, names: ProgramNames): string {
  const { parameters, result } = functor;
  const isStateful = [result, ...parameters.map(({ type }) => type)].some((type) => typeof type !== "string");
  const signature = `${names.functors.of(functor)}(${fieldList(parameters, names)}): ${typeName(result, names)}`;
  return `.functor ${signature}${isStateful ? " stateful" : ""}`;
}

export function relationDeclaration(relation: Relation, names: ProgramNames): string {
  return `.decl ${names.relations.of(relation)}(${fieldList(relation.columns, names)})`;
}
