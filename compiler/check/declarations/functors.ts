import type { FunctorDeclaration, Name } from "../../../grammar/tree.ts";
import { builtinFunctors } from "../../../stdlib/catalogue.ts";
import type { Callee, CustomFunctor } from "../../core/program.ts";
import { declarationConflict, functorUnknown } from "../../diagnostics/catalogue/names.ts";
import { likeliest } from "../../diagnostics/nearest.ts";
import type { Findings } from "../findings.ts";
import type { Layer, Placed } from "../sources.ts";
import { nameOf } from "../types/cell.ts";
import { overloadsOf } from "../types/operators.ts";
import { sameTypes, signatureOf, type Types } from "./types.ts";
import { UniqueNames } from "./unique.ts";

export interface Functor extends CustomFunctor {
  readonly callee: Callee;
}

export class Functors {
  readonly #builtIn = new Map<string, Functor>();
  readonly #declared = new Map<string, Functor>();
  readonly #findings: Findings;

  constructor(declarations: readonly Placed<"functor">[], types: Types, findings: Findings) {
    this.#findings = findings;
    for (const [name, operation] of builtinFunctors) {
      const parameters = operation.parameters.map((type) => ({ name: "", type }));
      this.#builtIn.set(name, {
        name,
        parameters,
        result: operation.result,
        callee: { kind: operation.many ? "range" : "builtin", operation },
      });
    }
    const names = new UniqueNames("functor", findings);
    for (const { item, layer } of declarations) {
      const functor = customFunctor(item, types);
      if (layer === "prelude") this.#builtIn.set(functor.name, functor);
      else if (names.claim(item.name)) this.#declare(functor, item.name);
    }
  }

  get all(): Functor[] {
    return [...this.#builtIn.values(), ...this.#declared.values()];
  }

  find(name: string, layer: Layer): Functor | undefined {
    const [declared, builtIn] = [this.#declared.get(name), this.#builtIn.get(name)];
    return layer === "policy" ? (declared ?? builtIn) : (builtIn ?? declared);
  }

  /** Like `find`, but an unknown name is an error. */
  named({ text: name, span }: Name, layer: Layer): Functor | undefined {
    const functor = this.find(name, layer);
    if (!functor && !this.#findings.isExcused(name)) {
      const known = [...this.#declared.keys(), ...this.#builtIn.keys()];
      const isOperator = [1, 2, 3].some((count) => overloadsOf(name, count).length > 0);
      this.#findings.report(functorUnknown.at(span, { name, nearest: likeliest(name, known), isOperator }));
    }
    return functor;
  }

  /** To declare a built-in functor as it is changes nothing. */
  #declare(functor: Functor, { text: name, span }: Name): void {
    const builtIn = this.#builtIn.get(name);
    if (!builtIn || builtinFunctors.get(name)?.ours) {
      this.#declared.set(name, functor);
    } else if (!sameTypes(functor.parameters, builtIn.parameters) || functor.result !== builtIn.result) {
      const signature = `${signatureOf(name, builtIn.parameters)}: ${nameOf(builtIn.result)}`;
      this.#findings.report(declarationConflict.at(span, { name: `@${name}`, signature }));
    }
  }
}

function customFunctor({ name, parameters, result }: FunctorDeclaration, types: Types): Functor {
  const functor: CustomFunctor = {
    name: name.text,
    parameters: parameters.map((parameter, index) => ({
      name: parameter.name?.text ?? `argument${index + 1}`,
      type: types.named(parameter.type),
    })),
    result: types.named(result),
  };
  return { ...functor, callee: { kind: "custom", functor } };
}
