// Limits that the miss value of a functor passes.

import { groupBy } from "../core/group-by.ts";
import { literalsIn, operationOf } from "../core/literals.ts";
import { limitMissUntested } from "../diagnostics/catalogue/warnings.ts";
import type { Diagnostic } from "../diagnostics/diagnostic.ts";
import { compares } from "./analysis/constants.ts";
import { type Effect, effectsOf } from "./analysis/effects.ts";
import { isLenient, missValue, traceReadings } from "./analysis/readings.ts";
import { type Test, testsIn } from "./analysis/tests.ts";
import type { Subject } from "./subject.ts";

/** A bound that is no constant is taken to be above the miss value. */
function holdsOnMiss({ operator, bound }: Test): boolean {
  return compares(missValue, operator, typeof bound === "number" ? bound : 0);
}

/** The effect that a rule must have for this test to let a miss through, and not turn it away. */
function slipsUnder(test: Test): Effect {
  return holdsOnMiss(test) ? "permits" : "forbids";
}

function isLimit({ operator, bound }: Test): boolean {
  return (
    /[<>]/.test(operator) &&
    !(typeof bound === "number" && (bound < 0 || (bound === 0 && operator !== ">" && operator !== "<=")))
  );
}

export function slippingLimits({ program }: Subject): Diagnostic[] {
  if (!program.rules.some((rule) => literalsIn(rule.body).map(operationOf).some(isLenient))) return [];
  const readings = traceReadings(program.rules);
  const effects = effectsOf(program);
  const has = ({ rule }: Test, effect: Effect): boolean => effects.get(rule.relation)?.has(effect) === true;
  const tests = program.rules.flatMap((rule) => testsIn(rule, readings));
  return [...groupBy(tests, ({ reading }) => reading.key ?? reading.functor).values()].flatMap((related) => {
    const failingOnMiss = new Set(
      related.filter((test) => isLimit(test) && !holdsOnMiss(test)).map((test) => test.rule),
    );
    const guards = (guard: Test, limit: Test): boolean => {
      const [tool, other] = [guard.reading.tool, limit.reading.tool];
      if (tool && other && tool !== other) return false;
      const { bound, operator } = guard;
      if (holdsOnMiss(guard))
        return has(guard, "forbids") && typeof bound === "number" && !failingOnMiss.has(guard.rule);
      // `amount > 100` in one allow rule does nothing for `amount <= 100` in another.
      const isSignTest = typeof bound === "number" && bound <= 1 && operator !== "=";
      return (
        has(guard, "permits") &&
        guard !== limit &&
        (isSignTest || (guard.rule === limit.rule && (operator !== "=" || bound !== undefined)))
      );
    };
    return related
      .filter(
        (test) =>
          isLimit(test) && has(test, slipsUnder(test)) && !related.some((guard) => guards(guard, test)),
      )
      .map(({ span, reading: { functor, key } }) => limitMissUntested.at(span, { functor, key }));
  });
}
