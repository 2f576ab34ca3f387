import type { Value } from "../../runtime/evaluator/value.ts";
import type { Pattern, Variable } from "../core/program.ts";
import type { Cell, Numbering } from "./values.ts";

interface Entry {
  readonly variable: Variable;
  readonly value: Value;
  /** False for a value that a literal only tests: it does not make the variable known. */
  readonly defined: boolean;
}

/** The values of a body's variables during a search, which can be taken back. */
export class Bindings {
  readonly #numbering: Numbering;
  readonly #known: Map<Variable, Cell>;
  readonly #trail: Entry[] = [];

  constructor(numbering: Numbering, given: Iterable<readonly [Variable, Cell]>) {
    this.#numbering = numbering;
    this.#known = new Map(given);
  }

  get(pattern: Pattern): Cell {
    if (pattern.kind === "variable") return this.#known.get(pattern);
    return pattern.kind === "constant" ? pattern.value : undefined;
  }

  /** The only value that `pattern` can still take without making the body false, if there is one. */
  expected(pattern: Pattern): Cell {
    const known = this.get(pattern);
    return known === undefined ? this.#trail.find(({ variable }) => variable === pattern)?.value : known;
  }

  /** Defines or tests `pattern`, and says whether the body can still hold. An unknown value fits anything. */
  offer(pattern: Pattern, value: Cell, defines: ReadonlySet<Variable>): boolean {
    if (value === undefined) return true;
    const known = this.get(pattern);
    if (known !== undefined) return this.#numbering.same(known, value);
    if (pattern.kind !== "variable") return true;
    const defined = defines.has(pattern);
    if (defined) {
      for (const tested of this.#trail) {
        if (tested.variable === pattern && !this.#numbering.same(tested.value, value)) return false;
      }
      this.#known.set(pattern, value);
    }
    this.#trail.push({ variable: pattern, value, defined });
    return true;
  }

  mark(): number {
    return this.#trail.length;
  }

  undo(mark: number): void {
    while (this.#trail.length > mark) {
      const entry = this.#trail.pop();
      if (entry?.defined) this.#known.set(entry.variable, undefined);
    }
  }

  snapshot(): Map<Variable, Cell> {
    return new Map(this.#known);
  }
}
