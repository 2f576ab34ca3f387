// Puts a body's literals in an order that prunes early. The order changes no result.
import type { Atom, Literal, Variable } from "../core/program.ts";
import { directionsOf, isPositiveAtom, stagesOf, variablesOf } from "./stages.ts";

export interface Step {
  readonly literal: Literal;
  readonly defines: ReadonlySet<Variable>;
  /** It can run once every variable of one of these lists has a value. */
  readonly needs: readonly (readonly Variable[])[];
  /** An aggregate's body. */
  readonly inner?: Query;
}

export type Query = readonly Step[];

const pairRelations = /^(Edge|DependsOn)/;

function needsOf(literal: Literal, defines: ReadonlySet<Variable>): (readonly Variable[])[] {
  const needs = directionsOf(literal).map(({ inputs }) => inputs);
  // A construct that builds its value never takes it apart, and a range that only tests needs both sides.
  if (literal.kind === "construct" && literal.value.kind === "variable" && defines.has(literal.value)) {
    return needs.slice(1);
  }
  return isRange(literal) && defines.size === 0 ? [variablesOf(literal)] : needs;
}

function isRange(literal: Literal): boolean {
  return literal.kind === "apply" && literal.callee.kind === "range";
}

/** Lower goes first: tests, then look-ups, then ranges, then scans. */
function rankOf(literal: Literal, keys: ReadonlySet<Variable>): number {
  if (isRange(literal)) return 5;
  if (literal.kind === "aggregate") return 2;
  if (literal.kind !== "atom" || literal.negated) return 1;
  const free = literal.args.filter((arg) => arg.kind === "variable" && !keys.has(arg));
  if (free.length === 0) return 0;
  const pairs = pairRelations.test(literal.relation.supplied ?? "");
  if (literal.args.some((arg) => arg.kind === "variable" && keys.has(arg))) return pairs ? 4 : 3;
  return pairs ? 7 : 6;
}

/** `given` have values from the start. `first`, if named, is joined before anything else. */
export function prepare(body: readonly Literal[], given: readonly Variable[] = [], first?: Atom): Query {
  const stages = stagesOf(body, given);
  const waiting = new Set(
    body.map((literal): Step => {
      const defines = stages.defines.get(literal) ?? new Set();
      const inner = literal.kind === "aggregate" ? prepare(literal.body, literal.outer) : undefined;
      return { literal, defines, needs: needsOf(literal, defines), inner };
    }),
  );
  const known = new Set(given);
  const keys = new Set(given);
  const rank = ({ literal, needs }: Step): number => {
    if (literal === first) return -1;
    return needs.some((list) => list.every((need) => known.has(need))) ? rankOf(literal, keys) : 8;
  };
  const steps: Step[] = [];
  while (waiting.size > 0) {
    const step = [...waiting].reduce((best, other) => (rank(other) < rank(best) ? other : best));
    waiting.delete(step);
    steps.push(step);
    for (const variable of variablesOf(step.literal)) {
      keys.add(variable);
      if (step.defines.has(variable) || isPositiveAtom(step.literal)) known.add(variable);
    }
  }
  return steps;
}
