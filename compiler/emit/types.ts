// The TypeScript types of a policy's values and rows.

import type { Column, Predicate } from "../analysis/clause.ts";
import type { AdtType, Field, RecordType, Type } from "../core/program.ts";
import { type Code, code, indented, join, label, lines } from "./code.ts";
import { type Declarations, helper } from "./declarations.ts";
import { isReserved } from "./names.ts";

/** More than this stand one a line. */
const FEW_BRANCHES = 2;

export function typeOf(type: Type, module: Declarations): Code {
  if (typeof type === "string") return type === "symbol" ? code`string` : code`number`;
  return module.hoisted(type, "type", type.name, () => ({
    kind: "type",
    scope: "module",
    type: definitionOf(type, module),
  }));
}

function definitionOf(type: RecordType | AdtType, module: Declarations): Code {
  const branches =
    type.kind === "record"
      ? [tupleOf(type.fields, undefined, module), code`null`]
      : type.branches.map(({ name, fields }) => tupleOf(fields, name, module));
  if (branches.length <= FEW_BRANCHES) return join(branches, " | ");
  return join([code``, ...branches.map((branch) => indented(code`| ${branch}`))], "\n");
}

function tupleOf(fields: readonly Field[], branch: string | undefined, module: Declarations): Code {
  const elements = fields.map(({ name, type }) => code`${elementLabel(name)}: ${typeOf(type, module)}`);
  return code`readonly [${branch === undefined ? elements : [code`branch: ${branch}`, ...elements]}]`;
}

function elementLabel(name: string): Code {
  return label(isReserved(name) ? `${name}_` : name);
}

export function truthTypeOf({ fallible }: Predicate): Code {
  return fallible ? helper("Truth") : code`boolean`;
}

/** The row of a view starts with its message, in place of the ID. */
export function rowTypeOf(predicate: Predicate, columns: readonly number[], module: Declarations): Code {
  const element = (column: number): Code => {
    if (column === 0 && predicate.strategy.kind === "view") return code`message: ${helper("MessageFacts")}`;
    const { name, type, uncertain } = predicate.columns[column] as Column;
    return code`${elementLabel(name)}: ${join([typeOf(type, module), ...(uncertain ? [helper("Failure")] : [])], " | ")}`;
  };
  return module.hoisted(predicate, `row ${columns}`, `${module.titles.of(predicate)}_row`, () => {
    const doubt = predicate.fallible ? [code`doubt: ${helper("Failure")} | undefined`] : [];
    return { kind: "type", scope: "module", type: code`readonly [${[...columns.map(element), ...doubt]}]` };
  });
}

const primitiveTests = {
  symbol: "isSymbol",
  number: "isNumber",
  unsigned: "isUnsigned",
  float: "isFloat",
} as const;

/** A function that tells whether what a functor returned is of the type. */
export function testOf(type: Type, module: Declarations): Code {
  if (typeof type === "string") return helper(primitiveTests[type]);
  return module.hoisted(type, "test", `is${type.name}`, () => {
    const name = module.names.forFunction().issue("value");
    const tuple = (fields: readonly Field[], ...branch: string[]): Code =>
      code`${helper("isTuple")}(${[name, ...branch, ...fields.map((field) => testOf(field.type, module))]})`;
    const shapes =
      type.kind === "record"
        ? [code`${name} === null`, tuple(type.fields)]
        : type.branches.map((branch) => tuple(branch.fields, branch.name));
    const parameters = [{ name, type: code`unknown` }];
    return {
      kind: "function",
      scope: "module",
      parameters,
      returns: code`boolean`,
      body:
        shapes.length <= FEW_BRANCHES
          ? code`return ${join(shapes, " || ")};`
          : lines(...shapes.map((shape) => code`if (${shape}) return true;`), code`return false;`),
    };
  });
}
