import { Failure } from "../../runtime/evaluator/failure.ts";

/** Lazy. Each loop starts afresh, since generated code names an expression once however often a rule has it. */
export function range(from: number, to: number, step: number = from <= to ? 1 : -1): Iterable<number> {
  return { [Symbol.iterator]: () => valuesIn(from, to, step) };
}

function* valuesIn(from: number, to: number, step: number): Generator<number> {
  if (step > 0) for (let value = from; value < to; value += step) yield value;
  else if (step < 0) for (let value = from; value > to; value += step) yield value;
  else if (from !== to) yield from;
}

/** Fails where rounding could swallow the step, so that the range would never end. */
export function rangeFloats(
  from: number,
  to: number,
  step: number = from <= to ? 1 : -1,
): Iterable<number> | Failure {
  const advances = step > 0 ? from < to : step < 0 && from > to;
  if (advances && Math.abs(step) < Math.max(Math.abs(from), Math.abs(to)) * Number.EPSILON) {
    return new Failure(`\`range(${from}, ${to}, ${step})\` has too small a step for floats of that size`);
  }
  return range(from, to, step);
}
