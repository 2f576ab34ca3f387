// Runs an emitted program in Soufflé's interpreter, with facts and functors supplied as docs/souffle.md says.
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Program, Relation, Type } from "../../core/program.ts";
import type { CheckFacts } from "../../interpreter/check-facts.ts";
import { Interpreter } from "../../interpreter/interpreter.ts";
import type { Cell } from "../../interpreter/values.ts";
import { emitSouffle } from "../index.ts";
import { functorSource, souffle } from "./installation.ts";

/** Rows by the name of their relation, each row a line of CSV. */
export type Tables = Record<string, string[]>;

function valueText(cell: Cell, type: Type): string {
  if (type === "symbol") return `"${String(cell).replace(/["\\]/g, "\\$&")}"`;
  if (typeof type === "string" || !Array.isArray(cell)) return cell === null ? "nil" : String(cell);
  if (type.kind === "record")
    return `[${type.fields.map((field, at) => valueText(cell[at], field.type)).join(", ")}]`;
  const fields = type.branches.find(({ name }) => name === cell[0])?.fields ?? [];
  const parts = fields.map((field, at) => valueText(cell[at + 1], field.type));
  return parts.length > 0 ? `$${cell[0]}(${parts.join(", ")})` : `$${cell[0]}`;
}

function lineOf(cells: readonly Cell[], { columns }: Relation): string {
  const fields = columns.map(({ type }, at) =>
    type === "symbol" ? String(cells[at]) : valueText(cells[at], type),
  );
  return fields.map((field) => `"${field.replaceAll('"', '""')}"`).join(",") || "()";
}

export class SouffleRunner {
  readonly #folder = mkdtempSync(join(tmpdir(), "sasy-souffle-"));

  constructor() {
    const library = join(this.#folder, "libfunctors.so");
    execFileSync("g++", [...(souffle?.flags ?? []), "-shared", "-fPIC", functorSource, "-o", library]);
  }

  /**
   * The rows in which Soufflé and the interpreter differ on each output, and how many rows were compared.
   * Soufflé itself takes the differences, so that its way of printing a value plays no part.
   */
  compare(
    program: Program,
    checkFacts?: CheckFacts,
    text = emitSouffle(program),
  ): { differences: Tables; rows: number } | "failure" {
    const model = new Interpreter(program).modelOf(checkFacts);
    if (program.relations.some((each) => !each.supplied && model.all(each).some(({ doubt }) => doubt)))
      return "failure";
    const marked = (directive: string): Relation[] =>
      program.relations.filter(({ name }) => new RegExp(`^\\.${directive} ${name}\\b`, "m").test(text));
    const supply = (name: string, relation: Relation): number => {
      const rows = model.all(relation);
      this.#write(`${name}.facts`, rows.map(({ cells }) => `${lineOf(cells, relation)}\n`).join(""));
      return rows.length;
    };

    for (const relation of marked("input")) supply(relation.name, relation);
    let rows = 0;
    const outputs = marked("output");
    for (const relation of outputs) rows += supply(`expected_${relation.name}`, relation);
    this.#write("program.dl", text + outputs.map(comparison).join(""));
    execFileSync("souffle", ["-w", "-F.", "-D.", "-L.", "-lfunctors", "program.dl"], {
      cwd: this.#folder,
      stdio: "pipe",
      timeout: 60_000,
    });
    const found = outputs
      .flatMap(({ name }) => [`missing_${name}`, `extra_${name}`])
      .map((name) => [name, this.read(name)] as const);
    return { differences: Object.fromEntries(found.filter(([, lines]) => lines.length > 0)), rows };
  }

  /** The lines that the latest run wrote for an output. */
  read(relation: string): string[] {
    return readFileSync(join(this.#folder, `${relation}.csv`), "utf8")
      .split("\n")
      .filter(Boolean);
  }

  close(): void {
    rmSync(this.#folder, { recursive: true });
  }

  #write(name: string, text: string): void {
    writeFileSync(join(this.#folder, name), text);
  }
}

function comparison({ name, columns }: Relation): string {
  const declared = columns
    .map(({ type }, at) => `c${at}: ${typeof type === "string" ? type : type.name}`)
    .join(", ");
  const row = `(${columns.map((_, at) => `c${at}`).join(", ")})`;
  return `
.decl expected_${name}, missing_${name}, extra_${name}(${declared})
.input expected_${name}(rfc4180=true)
.output missing_${name}, extra_${name}
missing_${name}${row} :- expected_${name}${row}, !${name}${row}.
extra_${name}${row} :- ${name}${row}, !expected_${name}${row}.
`;
}
