// What was found in place of a condition that failed.
import type { ActionValue } from "../../runtime/evaluator/value.ts";
import type { Aggregate, Atom, Relation, Rule } from "../core/program.ts";
import type { Model } from "../interpreter/model.ts";
import type { Row } from "../interpreter/table.ts";
import type { Cell } from "../interpreter/values.ts";
import { describeAbsence, describeAction, describeAncestry, describeClosedGate } from "./absence.ts";
import { type Condition, namedVariables } from "./conditions.ts";
import { gapInFlow } from "./flows.ts";
import { cellOf, observe, type Values } from "./observations.ts";
import { selectsAction, testsAncestry } from "./ordering.ts";
import type { Fact } from "./support.ts";
import { code, showRow } from "./wording.ts";

/** Why do these rules give no such row? */
export interface Question {
  readonly rules: readonly Rule[];
  readonly pattern: readonly Cell[];
  /** What to call the rules' head, where they are the body of an aggregate. */
  readonly head?: string;
}

export interface Diagnosis {
  readonly notes: readonly string[];
  /** The IDs that the notes bring up. */
  readonly messages?: readonly string[];
  /** The row that a negation found. */
  readonly obstacle?: Fact;
  /** What to ask next. */
  readonly question?: Question;
}

export function diagnose(
  model: Model,
  rule: Rule,
  condition: Condition,
  start: Values,
  action: ActionValue,
): Diagnosis {
  if (selectsAction(condition) && condition.literals.length <= 2) {
    const bound = namedVariables(condition).find(
      ({ type }) => typeof type !== "string" && type.name === "Action",
    );
    return { notes: [describeAction((bound && (start.get(bound) as ActionValue)) ?? action)] };
  }
  const { values, notes } = observe(model, condition.literals, start);
  const atom = condition.literals.find((literal) => literal.kind === "atom");
  const aggregate = condition.literals.find((literal) => literal.kind === "aggregate");
  if (!atom) return { notes, question: aggregate && aboutAggregate(rule, aggregate, values) };

  const { relation } = atom;
  const pattern = atom.args.map((arg) => cellOf(arg, values));
  for (const row of model.rowsOf(relation).matching(pattern)) {
    if (atom.negated && row.doubt) continue;
    const fact = factAsWritten(atom, row);
    const shown = code(showRow(fact.relation, fact.row.cells));
    if (atom.negated) return { notes: [...notes, `${shown} holds`], obstacle: fact };
    return { notes: [...notes, `${shown} does not fit the pattern`] };
  }
  if (atom.negated) return { notes };
  const placed = testsAncestry(condition, model.components);
  const ancestry = placed ? describeAncestry(model, relation, pattern) : undefined;
  const absence = ancestry ? { notes: [ancestry] } : diagnoseAbsence(model, relation, pattern);
  return { ...absence, notes: [...notes, ...absence.notes] };
}

/** For a relation that has no row to match `pattern`. */
export function diagnoseAbsence(model: Model, relation: Relation, pattern: readonly Cell[]): Diagnosis {
  const gap = gapInFlow(model, relation, pattern);
  if (gap) return { notes: gap.notes, messages: gap.messages, question: gap };
  const rules = model.components.rulesOf(relation).filter(({ source }) => source.authored);
  const gate = describeClosedGate(model, relation);
  const hasConditions = rules.some(({ body }) => body.length > 0);
  return {
    notes: gate ? [gate] : describeAbsence(model, relation, pattern, { brief: hasConditions }),
    question: { rules, pattern },
  };
}

/** A negated pattern is lowered to a relation of its own, whose one premise is the row that the author meant. */
function factAsWritten({ relation }: Atom, row: Row): Fact {
  const [inner] = relation.origin === "lowering" ? (row.derivation?.premises ?? []) : [];
  return inner ? { relation: inner[0].relation, row: inner[1] } : { relation, row };
}

/** Has an answer if the aggregate ranged over no row. */
function aboutAggregate(rule: Rule, { aggregator, outer, body, span }: Aggregate, values: Values): Question {
  const conditions = body.filter((literal) => literal.span !== span);
  return {
    rules: [{ ...rule, head: outer, body: conditions }],
    pattern: outer.map((variable) => values.get(variable)),
    head: `${aggregator} { … }`,
  };
}
