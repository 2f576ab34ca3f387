import type { Program } from "../../compiler/core/program.ts";
import { checksAmong } from "../../compiler/interpreter/check-facts.ts";
import { Interpreter } from "../../compiler/interpreter/interpreter.ts";
import type { Decision, SessionEvent } from "../../runtime/index.ts";

export interface Interpreted {
  readonly decision: Decision;
  readonly microseconds: number;
}

/** Each check of `events`, as the plain interpreter decides it from scratch. */
export function* interpret(program: Program, events: readonly SessionEvent[]): Generator<Interpreted> {
  const interpreter = new Interpreter(program);
  for (const { checkFacts } of checksAmong(events)) {
    const start = performance.now();
    const [decision] = interpreter.decide(interpreter.modelOf(checkFacts));
    yield { decision: decision as Decision, microseconds: (performance.now() - start) * 1000 };
  }
}
