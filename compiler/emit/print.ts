// Writes declarations out as a source file, with ts-morph.
import type { StatementStructures, WriterFunction } from "ts-morph";
import { block, type Code, code, lines } from "./code.ts";
import { type Declaration, helper, type Import } from "./declarations.ts";
import { tsMorph } from "./ts-morph.ts";

const { IndentationText, NewLineKind, Project, StructureKind } = tsMorph;

export type Statement = string | WriterFunction | StatementStructures;

export function statementsOf(declaration: Declaration): Statement[] {
  const { name, comment } = declaration;
  if (declaration.kind === "type")
    return [{ kind: StructureKind.TypeAlias, name: name.text, type: declaration.type.text }];
  if (declaration.kind === "constant") {
    const { type, value } = declaration;
    const statement = lines(comment, code`const ${type ? code`${name}: ${type}` : name} = ${value};`).text;
    return comment ? [blankLine, statement, blankLine] : [statement];
  }
  const { body, returns } = declaration;
  const parameters = declaration.parameters.map(({ name: own, type }) => ({
    name: body.uses.has(own.text) ? own : code`_${own}$`,
    type,
  }));
  if (declaration.isRemembered) {
    const typed = parameters.map((parameter) => code`${parameter.name}: ${parameter.type}`);
    const header = code`const ${name} = ${helper("remembered")}(db, (${typed}): ${returns} =>`;
    return [blankLine, lines(comment, code`${block(header, body)});`).text, blankLine];
  }
  const plain = parameters.map((parameter) => ({ name: parameter.name.text, type: parameter.type.text }));
  const leadingTrivia = comment && `${comment.text}\n`;
  return [{ ...functionOf(name.text, plain, returns.text, [body.text]), leadingTrivia }];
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
