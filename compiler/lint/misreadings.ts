// Tests that take a JSON value for another type than it has, and so let a call through.
import type { Span } from "../../grammar/tree.ts";
import { constantIn, literalsIn, operationOf } from "../core/literals.ts";
import type { Literal, Program } from "../core/program.ts";
import { booleanReadAsText, numberOrderedAsText } from "../diagnostics/catalogue/values.ts";
import type { Diagnostic } from "../diagnostics/diagnostic.ts";
import { effectsOf } from "./analysis/effects.ts";
import { isLenientText, traceReadings } from "./analysis/readings.ts";
import { testsIn } from "./analysis/tests.ts";
import type { Subject } from "./subject.ts";

function applies({ rules }: Program, isWanted: (operation: string | undefined) => boolean): boolean {
  return rules.some(({ body }) => literalsIn(body).map(operationOf).some(isWanted));
}

export function booleansReadAsText({ program }: Subject): Diagnostic[] {
  if (!applies(program, isLenientText)) return [];
  const readings = traceReadings(program.rules, isLenientText);
  const effects = effectsOf(program);
  return program.rules
    .flatMap((rule) => testsIn(rule, readings))
    .flatMap(({ rule, span, reading: { functor, key }, operator, bound }) => {
      if (typeof bound !== "string" || !/^(?:true|false)$/i.test(bound)) return [];
      const slips = effects.get(rule.relation)?.has(operator === "=" ? "forbids" : "permits");
      return slips ? booleanReadAsText.at(span, { functor, key, operator, value: bound.toLowerCase() }) : [];
    });
}

function isFieldText(operation: string | undefined): operation is string {
  return operation === "field_text";
}

/** The checker refuses a field that is itself ordered against text. This finds one behind a variable. */
export function numbersOrderedAsText({ program }: Subject): Diagnostic[] {
  if (!applies(program, isFieldText)) return [];
  const readings = traceReadings(program.rules, isFieldText);
  return program.rules.flatMap((rule) => {
    const faultIn = (literal: Literal): Span[] => {
      if (literal.kind !== "compare" || !/[<>]/.test(literal.operator)) return [];
      const [other, ...more] = [literal.left, literal.right].filter(
        (side) => readings.at(rule, side).length === 0,
      );
      // Two fields are often ordered to tell a pair apart, and dates do order as text.
      const bound = constantIn(rule.body, other) ?? 0;
      return other?.type === "symbol" && more.length === 0 && !Number.isNaN(Number(bound))
        ? [literal.span]
        : [];
    };
    return literalsIn(rule.body)
      .flatMap(faultIn)
      .map((span) => numberOrderedAsText.at(span));
  });
}
