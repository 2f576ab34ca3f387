import { builtinFunctors } from "../../stdlib/catalogue.ts";
import type { Operation } from "../../stdlib/operation.ts";
import type { Callee, CustomFunctor } from "../core/program.ts";

/** One for each name, since declarations are told apart by identity. */
const declared = new Map<string, CustomFunctor>();

/** To Soufflé, a built-in functor is one more that the user supplies. */
export function suppliedFunctor({
  name,
  parameters,
  result,
}: Pick<Operation, "name" | "parameters" | "result">): CustomFunctor {
  const functor = declared.get(name) ?? {
    name,
    parameters: parameters.map((type, at) => ({ name: `arg${at + 1}`, type })),
    result,
  };
  declared.set(name, functor);
  return functor;
}

/** Absent for an operator, which Soufflé has itself. */
export function functorOf(callee: Callee): CustomFunctor | undefined {
  if (callee.kind === "custom") return callee.functor;
  if (callee.kind !== "builtin") return undefined;
  const { operation } = callee;
  return builtinFunctors.has(operation.name) || operation.family === "fields"
    ? suppliedFunctor(operation)
    : undefined;
}
