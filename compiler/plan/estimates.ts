// The guesses that rank join orders. Only their order of magnitude matters.
import {
  type Goal,
  isVariable,
  Level,
  type Predicate,
  type Primitive,
  type Variable,
} from "../analysis/clause.ts";
import type { Estimate } from "./plan.ts";

/** The size of a long session, which makes any walk of it the last choice. */
export const SESSION = 10_000;
/** Reading what is derived from messages may mean catching up, so tests on the request go first. */
export const CATCH_UP = 20;

const test: Estimate = { cost: 1, rows: 0.5 };

function loop(rows: number): Estimate {
  return { cost: rows, rows };
}

export function scoreOf({ cost, rows }: Estimate): number {
  return cost + 10 * rows;
}

/** `bound` and `free` say which columns are given and which are wanted. The rest are wildcards. */
export function suppliedEstimate(
  name: Primitive,
  bound: readonly boolean[],
  free: readonly boolean[],
): Estimate {
  const open = [0, 1].filter((column) => free[column]);
  switch (name) {
    case "Current":
    case "Actions":
      return bound[0] ? test : loop(2);
    // A stored session has to fetch these under a lock, so every other condition comes first.
    case "KnownStart":
      return { cost: SESSION, rows: 10 };
    case "CurrentAncestor":
    case "InContext":
      return free[0] ? loop(SESSION) : { cost: 2, rows: 0.9 };
    case "MessagePlace":
      return bound[0] || bound[1] ? test : loop(SESSION);
    case "DependsOn":
      if (!bound[0] && !bound[1]) return loop(SESSION ** Math.max(1, open.length));
      // Each walk starts anew, while a helper that lists the other end does so once a check.
      return open.length === 0 ? { cost: 2, rows: 0.9 } : loop((bound[0] ? 100 : 200) * SESSION);
    case "Edge":
    case "EdgeData":
    case "EdgePrincipal":
    case "EdgeEntity":
      if (!bound[0] && !bound[1]) return loop(SESSION * 1000);
      return open.length === 0 && (name === "Edge" || (bound[0] && bound[1]))
        ? test
        : loop(bound[1] ? 100 : 200);
    default:
      return test;
  }
}

export function storedEstimate(predicate: Predicate, keys: number, isFilling: boolean): Estimate {
  const { strategy, columns, clauses, level } = predicate;
  if (strategy.kind === "view") {
    const isSelective = clauses.some(({ goals }) =>
      goals.some((goal) => goal.args.some((slot) => slot?.kind === "constant")),
    );
    const rows = keys > 0 ? 3 : SESSION / (isSelective ? 20 : 2);
    return { cost: CATCH_UP + rows, rows };
  }
  const size = strategy.kind === "facts" ? clauses.length : strategy.kind === "table" ? 100 : 20;
  const rows = keys === columns.length ? 0.5 : size ** ((1 - keys / columns.length) ** 2);
  const isPerCheck = strategy.kind === "table" && level === Level.check && !isFilling;
  return { cost: 2 + rows + (isPerCheck ? SESSION : 0), rows };
}

export function goalEstimate(goal: Goal, bound: ReadonlySet<Variable>): Estimate {
  const binds = goal.args.some((slot) => isVariable(slot) && !bound.has(slot));
  if (goal.kind === "construct") {
    // Taking a value apart is cheaper than building one to compare it with.
    const [value] = goal.args;
    return isVariable(value) && !bound.has(value) ? { cost: 2, rows: 1 } : { cost: 0, rows: 0.55 };
  }
  if (goal.kind !== "apply") return { cost: 0, rows: binds ? 1 : 0.5 };
  const { callee } = goal;
  if (callee.kind === "range") return { cost: 20, rows: binds ? 20 : 0.5 };
  const isOperator =
    callee.kind === "field" || (callee.kind === "builtin" && callee.operation.family === "operators");
  return { cost: callee.kind === "custom" ? 40 : isOperator ? 1 : 8, rows: binds ? 1 : 0.5 };
}
