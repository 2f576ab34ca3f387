// The plain interpreter: the oracle of the tests, and the engine of explanations.
// It evaluates core rules from scratch at every check, and never decides a live one.
import { type Decision, errorDecision } from "../../runtime/decision.ts";
import type { Program } from "../core/program.ts";
import { WorkLimitError } from "./budget.ts";
import { type CheckFacts, noCheckFacts } from "./check-facts.ts";
import { Components } from "./components.ts";
import { decide } from "./decide.ts";
import { Model, type ModelOptions } from "./model.ts";
import { withAnswers } from "./operations.ts";

export class Interpreter {
  readonly #program: Program;
  readonly #components: Components;
  readonly #options: ModelOptions;

  constructor(program: Program, options: ModelOptions = {}) {
    for (const { name } of program.functors) {
      const functor = options.functors?.[name];
      if (typeof functor !== "function" || functor === Reflect.get(Object.prototype, name)) {
        throw new Error(`the policy calls \`@${name}\`, which is not among the functors given`);
      }
    }
    this.#program = program;
    this.#components = new Components(program);
    this.#options = options;
  }

  modelOf(checkFacts: CheckFacts = noCheckFacts): Model {
    const names = this.#program.functors.map(({ name }) => name);
    const functors = withAnswers(this.#options.functors ?? {}, names, checkFacts.answers ?? []);
    return new Model(this.#components, checkFacts, { ...this.#options, functors });
  }

  /** One decision for each action of the model's check. */
  decide(model: Model): Decision[] {
    const { decisions, name } = this.#program;
    if (!decisions) throw new Error(`${name} is a plain Datalog program, which decides nothing`);
    try {
      return model.checkFacts.actions.map((_, index) => decide(model, decisions, index));
    } catch (error) {
      if (!(error instanceof WorkLimitError)) throw error;
      return model.checkFacts.actions.map(() => errorDecision(error.message));
    }
  }
}
