import { builtinFunctors } from "../../stdlib/catalogue.ts";
import type { Callee, CustomFunctor } from "../core/program.ts";

/** To Soufflé, a built-in functor is one more that the user supplies. */
const builtins: ReadonlyMap<string, CustomFunctor> = new Map(
  [...builtinFunctors].map(([name, { parameters, result }]) => [
    name,
    { name, parameters: parameters.map((type, at) => ({ name: `arg${at + 1}`, type })), result },
  ]),
);

/** Absent for an operator, which Soufflé has itself. */
export function functorOf(callee: Callee): CustomFunctor | undefined {
  if (callee.kind === "custom") return callee.functor;
  return callee.kind === "builtin" ? builtins.get(callee.operation.name) : undefined;
}
