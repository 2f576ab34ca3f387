// Finds the operation that left a row in doubt, which is often in a helper and about an earlier call.
import { Failure } from "../../runtime/evaluator/failure.ts";
import type { Value } from "../../runtime/evaluator/value.ts";
import type { Literal } from "../core/program.ts";
import type { Model } from "../interpreter/model.ts";
import { call } from "../interpreter/operations.ts";
import type { Derivation, Row } from "../interpreter/table.ts";
import { conditionsOf, quoteRule } from "./conditions.ts";
import type { Shortfall } from "./misses.ts";
import { cellOf, observe, type Values } from "./observations.ts";
import { messagesIn } from "./paths.ts";

/** The failure, if the literal is an operation that fails on these values. */
export function failureOf(model: Model, literal: Literal, values: Values): Failure | undefined {
  if (literal.kind !== "apply") return undefined;
  const args = literal.args.map((arg) => cellOf(arg, values));
  const result = args.includes(undefined) ? undefined : call(literal.callee, args as Value[], model.functors);
  return result instanceof Failure ? result : undefined;
}

function doubtfulRowsUnder(model: Model, { rule, bindings, premises }: Derivation): Row[] {
  const refuted = rule.body.flatMap((literal) =>
    literal.kind === "atom" && literal.negated
      ? [...model.rowsOf(literal.relation).matching(literal.args.map((arg) => cellOf(arg, bindings)))]
      : [],
  );
  return [...premises.values(), ...refuted].filter(({ doubt }) => doubt);
}

/** Only the failure that the row reports, since others may follow from it. Undefined where the failure lies inside an aggregate. */
export function failureBehind(model: Model, doubtful: Row): Shortfall | undefined {
  const rows = new Set([doubtful]);
  // A set's iterator also visits what is added on the way.
  for (const { derivation } of rows) {
    if (!derivation) continue;
    const { rule, bindings, premises } = derivation;
    const failed = conditionsOf(rule).find(({ literals }) =>
      literals.some((each) => failureOf(model, each, bindings)?.message === doubtful.doubt?.message),
    );
    if (failed) {
      return {
        rule: quoteRule(rule),
        held: [],
        failed: failed.text,
        bindings: [],
        notes: observe(model, failed.literals, bindings).notes,
        messages: messagesIn([...premises].map(([{ relation }, row]) => ({ relation, row }))),
        nearness: 1,
      };
    }
    for (const row of doubtfulRowsUnder(model, derivation)) rows.add(row);
  }
  return undefined;
}
