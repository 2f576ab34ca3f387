// What is known of a type so far. Cells that must have the same type are merged.
import type { RecordType, Type } from "../../core/program.ts";

export type Sort = "symbol" | "number" | "unsigned" | "float" | "record" | "adt";

export const numericSorts = ["number", "unsigned", "float"] as const;
export const primitiveSorts = [...numericSorts, "symbol"] as const;
/** In the order in which an open type is settled. */
const allSorts: readonly Sort[] = ["symbol", ...numericSorts, "record", "adt"];

/** Stands for a type whose declaration is at fault. It fits everywhere, so one error stays one. */
export const faultyType: RecordType = { kind: "record", name: "?", fields: [] };

/** The type of a `nil` that is only ever compared with another. */
const nilType: RecordType = { kind: "record", name: "Nil", fields: [] };

export function nameOf(type: Type): string {
  return typeof type === "string" ? type : type.name;
}

/** A `[…]` whose record type is not known yet. */
export interface Shape {
  readonly fields: readonly Cell[];
  /** Called when another one turns out to have the same type. */
  readonly meet: (other: Shape) => void;
}

export class Cell {
  #parent: Cell | undefined;
  #type: Type | undefined;
  #sorts: readonly Sort[];
  #shape: Shape | undefined;
  #waiting: ((type: Type) => void)[] | undefined;

  private constructor(sorts: readonly Sort[], type: Type | undefined) {
    this.#sorts = sorts;
    this.#type = type;
  }

  static of(type: Type): Cell {
    if (type === faultyType) return Cell.open();
    return new Cell([typeof type === "string" ? type : type.kind], type);
  }

  static open(sorts: readonly Sort[] = allSorts): Cell {
    return new Cell(sorts, onlyType(sorts));
  }

  static shaped(shape: Shape): Cell {
    const cell = Cell.open(["record"]);
    cell.#shape = shape;
    return cell;
  }

  get type(): Type | undefined {
    return this.#root().#type;
  }

  get sorts(): readonly Sort[] {
    return this.#root().#sorts;
  }

  /** The type, or the first that would do where the program leaves a choice. */
  get settled(): Type {
    return this.type ?? onlyType(this.sorts.slice(0, 1)) ?? nilType;
  }

  /** The same for all the cells that have been merged so far. */
  get identity(): unknown {
    return this.#root();
  }

  whenKnown(use: (type: Type) => void): void {
    const root = this.#root();
    if (root.#type) {
      use(root.#type);
      return;
    }
    root.#waiting ??= [];
    root.#waiting.push(use);
  }

  /** Changes nothing if the two disagree. What waited for the type goes to `ready`, so chains need no stack. */
  merge(other: Cell, ready: (() => void)[]): boolean {
    let [kept, merged] = [this.#root(), other.#root()];
    if (kept === merged) return true;
    if (kept.#type && merged.#type) return kept.#type === merged.#type;
    const sorts = kept.#sorts.filter((sort) => merged.#sorts.includes(sort));
    if (sorts.length === 0) return false;
    if ((merged.#waiting?.length ?? 0) > (kept.#waiting?.length ?? 0)) [kept, merged] = [merged, kept];
    const type = kept.#type ?? merged.#type ?? onlyType(sorts);
    const [shape, otherShape] = [this.#root().#shape, other.#root().#shape];
    if (!type && shape && otherShape) ready.push(() => otherShape.meet(shape));
    kept.#shape = shape ?? otherShape;
    merged.#parent = kept;
    kept.#sorts = sorts;
    kept.#type = type;
    for (const use of merged.#waiting ?? []) kept.#waiting?.push(use);
    if (type) {
      for (const use of kept.#waiting ?? []) ready.push(() => use(type));
      kept.#waiting = undefined;
    }
    return true;
  }

  #root(): Cell {
    let cell: Cell = this;
    while (cell.#parent) {
      cell.#parent = cell.#parent.#parent ?? cell.#parent;
      cell = cell.#parent;
    }
    return cell;
  }
}

function onlyType(sorts: readonly Sort[]): Type | undefined {
  const [sort] = sorts;
  return sorts.length === 1 && sort !== "record" && sort !== "adt" ? sort : undefined;
}
