import type { Expression } from "../../../grammar/tree.ts";
import type { Field, RecordType, Type } from "../../core/program.ts";
import { typeAmbiguous, typeMismatch } from "../../diagnostics/catalogue/types.ts";
import { listed, quoted } from "../../diagnostics/phrases.ts";
import type { Findings } from "../findings.ts";
import { adviceOn } from "./advice.ts";
import { Cell, primitiveSorts, type Shape, type Sort } from "./cell.ts";

/** Ends the sentence "`x` is a `symbol`, but …", given the type that is needed. */
export type Demand = (wanted: string) => string;

const sortNames: Readonly<Record<Sort, string>> = {
  symbol: "a `symbol`",
  number: "a `number`",
  unsigned: "an `unsigned`",
  float: "a `float`",
  record: "a record",
  adt: "a branch",
};

function describe({ type, sorts }: Cell): string {
  if (typeof type === "object") return `${/^(?:[aeio]|un)/i.test(type.name) ? "an" : "a"} \`${type.name}\``;
  if (sorts.length === 3 && !sorts.includes("symbol")) return "a number";
  return listed(
    sorts.map((sort) => sortNames[sort]),
    "or",
  );
}

/** Solves the types of all rules together, since a relation with no `.decl` joins their variables. */
export class Solver {
  readonly #ready: (() => void)[] = [];
  readonly #fallbacks: (() => void)[] = [];
  readonly #lastChecks: (() => void)[] = [];
  readonly #accessed: [Expression, Cell][] = [];
  readonly #literals: [Cell, Shape][] = [];
  readonly #jsonFields = new Set<Cell>();
  readonly #calculated: Cell[] = [];
  readonly #findings: Findings;

  constructor(findings: Findings) {
    this.#findings = findings;
  }

  unify(node: Expression, found: Cell, wanted: Cell, demand: Demand): boolean {
    if (wanted.merge(found, this.#ready)) return true;
    const details = { text: quoted(node.span), found: describe(found), demand: demand(describe(wanted)) };
    const help = adviceOn({ node, found, wanted });
    this.#findings.report(typeMismatch.at(node.span, { ...details, help }));
    return false;
  }

  /** For cells that cannot disagree, or whose disagreement is reported elsewhere. */
  link(one: Cell, other: Cell): void {
    one.merge(other, this.#ready);
  }

  /** It is an error if the type of `node` never becomes known. */
  needType(node: Expression, cell: Cell, use: (type: Type) => void): void {
    if (!cell.type) this.#accessed.push([node, cell]);
    cell.whenKnown(use);
  }

  /** A field of JSON text takes the type of its place. Where that leaves a choice, it is a symbol. */
  jsonField(node: Expression, cell: Cell): void {
    this.#jsonFields.add(cell);
    this.unify(node, Cell.open(primitiveSorts), cell, (wanted) => `it is used as ${wanted}`);
  }

  isJsonField(cell: Cell | undefined): boolean {
    return cell !== undefined && this.#jsonFields.has(cell);
  }

  /** The value is calculated with or ordered, so a field that gives it is a number if it can be. */
  preferNumber(cell: Cell): void {
    this.#calculated.push(cell);
  }

  /** The cell of a `[…]`. `check` runs if a declared record type turns out to be meant. */
  recordLiteral(shape: Shape, check: (type: RecordType) => void): Cell {
    const cell = Cell.shaped(shape);
    this.#literals.push([cell, shape]);
    cell.whenKnown((type) => {
      if (typeof type === "object" && type.kind === "record") check(type);
    });
    return cell;
  }

  /** Runs once all rules have had their say. */
  fallBack(choose: () => void): void {
    this.#fallbacks.push(choose);
  }

  /** Runs once all types are final. */
  checkLast(check: () => void): void {
    this.#lastChecks.push(check);
  }

  propagate(): void {
    for (const next of this.#ready) next();
    this.#ready.length = 0;
  }

  finish(): void {
    for (const choose of this.#fallbacks) {
      choose();
      this.propagate();
    }
    this.#settleJsonFields();
    // After another error, a type is most likely unknown because of it.
    const unknown = this.#findings.hasErrors ? [] : this.#accessed.filter(([, cell]) => !cell.type);
    for (const [node] of unknown) {
      if (node.kind !== "field")
        this.#findings.report(typeAmbiguous.at(node.span, { text: quoted(node.span) }));
    }
    this.#nameAnonymousRecords();
    for (const check of this.#lastChecks) check();
  }

  #settleJsonFields(): void {
    const calculated = new Set(this.#calculated.map(({ identity }) => identity));
    for (const cell of this.#jsonFields) {
      const isNumber = !cell.sorts.includes("symbol") || calculated.has(cell.identity);
      this.link(cell, Cell.of(isNumber && cell.sorts.includes("float") ? "float" : cell.settled));
      this.propagate();
    }
  }

  #nameAnonymousRecords(): void {
    const unfilled: [Field[], Shape][] = [];
    for (const [cell, shape] of this.#literals) {
      if (cell.type) continue;
      const fields: Field[] = [];
      unfilled.push([fields, shape]);
      // The literals of one cell have been compared already, so what waits for this type is dropped.
      cell.merge(Cell.of({ kind: "record", name: `Anonymous${unfilled.length}`, fields }), []);
    }
    for (const [fields, shape] of unfilled) {
      for (const field of shape.fields)
        fields.push({ name: `field${fields.length + 1}`, type: field.settled });
    }
  }
}
