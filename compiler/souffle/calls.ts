// A functor of Soufflé's has a fixed number of arguments and one result. Fields and `@each_…` have neither.
import { operatorFor } from "../../stdlib/catalogue.ts";
import type { Operation, PrimitiveType } from "../../stdlib/operation.ts";
import { takesSteps } from "../../stdlib/operators/fields.ts";
import type { Apply, Literal, Rule, Term, Variable } from "../core/program.ts";
import { suppliedFunctor } from "./functors.ts";

function temporary(name: string, type: PrimitiveType, { span }: Apply): Variable {
  return { kind: "variable", name, type, standsFor: span };
}

function call(name: string, result: Term, args: readonly Term[], { span }: Apply): Apply {
  const parameters = args.map(({ type }) => type as PrimitiveType);
  const functor = suppliedFunctor({ name, parameters, result: result.type as PrimitiveType });
  return { kind: "apply", result, callee: { kind: "custom", functor }, args, span };
}

const stepFunctors = { symbol: "field_key", number: "field_element", unsigned: "field_element_unsigned" };

/** `field_float(args, "items", i)` becomes `@field_float(@field_element(@field_key(args, "items"), i))`. */
function stepByStep(literal: Apply, { name }: Operation): Apply[] {
  const [json, ...steps] = literal.args as [Term, ...Term[]];
  const calls: Apply[] = [];
  for (const step of steps) {
    const args = [calls.at(-1)?.result ?? json, step];
    const functor = stepFunctors[step.type as keyof typeof stepFunctors];
    calls.push(call(functor, temporary("part", "symbol", literal), args, literal));
  }
  return [...calls, call(name, literal.result, [calls.at(-1)?.result ?? json], literal)];
}

/** `x = @each_link(text)` becomes `x = @each_link_at(text, range(0, @each_link_count(text)))`. */
function byPosition(literal: Apply, { name }: Operation): Apply[] {
  const { args, result, span } = literal;
  const [count, position] = [temporary("total", "number", literal), temporary("position", "number", literal)];
  const operation = operatorFor("range", ["number", "number"]) as Operation;
  const bounds: Term[] = [{ kind: "constant", value: 0, type: "number" }, count];
  return [
    call(`${name}_count`, count, args, literal),
    { kind: "apply", result: position, callee: { kind: "range", operation }, args: bounds, span },
    call(`${name}_at`, result, [...args, position], literal),
  ];
}

function plainCalls(literal: Literal): Literal[] {
  if (literal.kind === "aggregate") return [{ ...literal, body: literal.body.flatMap(plainCalls) }];
  if (literal.kind !== "apply" || !("operation" in literal.callee)) return [literal];
  const { operation } = literal.callee;
  if (operation.many) return byPosition(literal, operation);
  return takesSteps(operation) ? stepByStep(literal, operation) : [literal];
}

export function withPlainCalls(rule: Rule): Rule {
  return { ...rule, body: rule.body.flatMap(plainCalls) };
}
