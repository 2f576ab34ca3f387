// Writes declarations out as a source file, with ts-morph.
import type { StatementStructures, WriterFunction } from "ts-morph";
import type { Code } from "./code.ts";
import type { Declaration, Import } from "./declarations.ts";
import { tsMorph } from "./ts-morph.ts";

const { IndentationText, NewLineKind, Project, StructureKind, VariableDeclarationKind } = tsMorph;

export type Statement = string | WriterFunction | StatementStructures;

export function structureOf(declaration: Declaration): Statement {
  const name = declaration.name.text;
  const leadingTrivia = declaration.comment?.text
    .split("\n")
    .map((line) => `${line}\n`)
    .join("");
  switch (declaration.kind) {
    case "type":
      return { kind: StructureKind.TypeAlias, name, type: declaration.type.text };
    case "constant": {
      const declarations = [{ name, type: declaration.type?.text, initializer: declaration.value.text }];
      return {
        kind: StructureKind.VariableStatement,
        declarationKind: VariableDeclarationKind.Const,
        declarations,
        leadingTrivia,
      };
    }
    case "function": {
      const { body, returns } = declaration;
      const parameters = declaration.parameters.map((parameter) => ({
        name: body.uses.has(parameter.name.text) ? parameter.name.text : `_${parameter.name.text}$`,
        type: parameter.type.text,
      }));
      return { ...functionOf(name, parameters, returns.text, [body.text]), leadingTrivia };
    }
  }
}

export function functionOf(
  name: string,
  parameters: { readonly name: string; readonly type: string }[],
  returnType: string,
  statements: Statement[],
): StatementStructures {
  return { kind: StructureKind.Function, name, parameters, returnType, statements };
}

export const blankLine: WriterFunction = (writer) => writer.blankLineIfLastNot();

export function printFile(
  header: Code,
  imports: readonly Import[],
  statements: readonly Statement[],
): string {
  const importDeclarations = [...new Set(imports.map(({ module }) => module))].map(
    (moduleSpecifier): Statement => {
      const own = imports.filter(({ module }) => module === moduleSpecifier);
      const isTypeOnly = own.every(({ isType }) => isType);
      const namedImports = own.map(({ name, isType }) => ({ name, isTypeOnly: isType && !isTypeOnly }));
      return { kind: StructureKind.ImportDeclaration, moduleSpecifier, isTypeOnly, namedImports };
    },
  );
  const project = new Project({
    useInMemoryFileSystem: true,
    skipLoadingLibFiles: true,
    manipulationSettings: { indentationText: IndentationText.TwoSpaces, newLineKind: NewLineKind.LineFeed },
  });
  const all = [header.text, ...importDeclarations, blankLine, ...statements];
  return project.createSourceFile("policy.ts", { statements: all }).getFullText();
}
