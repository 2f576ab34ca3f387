// A policy's own functors: the interface that asks for them, and the guarded calls.
import type { CustomFunctor, Type } from "../core/program.ts";
import { type Code, code, indented, label, lines, word } from "./code.ts";
import { type Declarations, type FunctionShape, helper } from "./declarations.ts";
import { testOf, typeOf } from "./types.ts";

function parametersOf(functor: CustomFunctor, module: Declarations): FunctionShape["parameters"] {
  const names = module.names.forFunction();
  return functor.parameters.map(({ name, type }) => ({
    name: names.issue(name),
    type: typeOf(type, module),
  }));
}

export function functorsType(functors: readonly CustomFunctor[], module: Declarations): Code {
  const members = functors.map((functor) => {
    const parameters = parametersOf(functor, module).map(({ name, type }) => code`${name}: ${type}`);
    const key = word(functor.name) === functor.name ? label(functor.name) : functor.name;
    return code`readonly ${key}: (${parameters}) => ${typeOf(functor.result, module)};`;
  });
  return lines(code`{`, indented(lines(...members)), code`}`);
}

/** A function that calls the functor, and turns an exception or a result of the wrong type into a failure. */
export function guardedFunctor(functor: CustomFunctor, module: Declarations): Code {
  const { name, result } = functor;
  return module.hoisted(functor, "call", `call_${name}`, () => {
    const parameters = parametersOf(functor, module);
    const callee = word(name) === name ? code`functors.${label(name)}` : code`functors[${name}]`;
    const call = code`() => ${callee}(${parameters.map((parameter) => parameter.name)})`;
    return {
      kind: "function",
      scope: "session",
      parameters,
      returns: code`${typeOf(result, module)} | ${helper("Failure")}`,
      body: lines(
        code`db.watchClock();`,
        code`return ${helper("attempt")}(${name}, ${nameOf(result)}, ${testOf(result, module)}, ${call});`,
      ),
    };
  });
}

function nameOf(type: Type): string {
  return typeof type === "string" ? type : type.name;
}
