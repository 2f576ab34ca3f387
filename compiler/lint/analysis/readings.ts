// Where the values come from that stand in for one that is missing or malformed, as -1 does for a number.

import { constantIn, operationOf } from "../../core/literals.ts";
import type { Apply, Pattern, Relation, Rule } from "../../core/program.ts";
import { type Flow, type Labels, traceFlow } from "./flow.ts";

export const missValue = -1;

const lenientFunctors = ["json_get_int", "json_get_int_path", "json_object_field_int", "hours_between"];

const lenientTextFunctors = [
  "json_get_str",
  "json_get_str_path",
  "json_array_get_str",
  "json_array_get_field_str",
];

/** These keep a small value small. */
const monotonic = ["+", "*", "max", "min", "to_float", "to_number"];

export interface Reading {
  readonly functor: string;
  /** The key or path, if it is a constant. */
  readonly key?: string;
  /** Absent for text that is not from an action, and empty for an action of any tool. */
  readonly tool?: string;
}

export interface Readings {
  of(rule: Rule, literal: Apply): Reading[];
  at(rule: Rule, pattern: Pattern): Reading[];
  inColumn(relation: Relation, index: number): Reading[];
}

export function isLenient(operation: string | undefined): operation is string {
  return lenientFunctors.includes(operation ?? "");
}

/** It gives `""` for anything but a string. */
export function isLenientText(operation: string | undefined): operation is string {
  return lenientTextFunctors.includes(operation ?? "");
}

/** Labels the parts of an action with `""`, and with the tool's name where a rule fixes it. */
function traceActions(rules: readonly Rule[]): Flow {
  return traceFlow(rules, (literal, { rule, label, labelsOf }) => {
    const named = (pattern: Pattern | undefined): string[] => {
      const name = constantIn(rule.body, pattern);
      return typeof name === "string" ? [name] : [];
    };
    if (literal.kind === "atom" && !literal.negated) {
      if (literal.relation.supplied === "Actions") label(literal.args[1], [""]);
      if (literal.relation.name === "IsTool") label(literal.args[0], named(literal.args[1]));
    } else if (literal.kind === "construct") {
      if (literal.branch === "CallTool") label(literal.value, named(literal.fields[0]));
      for (const field of literal.fields) label(field, labelsOf(literal.value));
    } else if (literal.kind === "apply") label(literal.result, labelsOf(literal.args[0]));
  });
}

function readingOf(functor: string, keys: readonly unknown[], tools: Labels): Reading[] {
  const key =
    functor.startsWith("json") && keys.every((part) => typeof part === "string")
      ? keys.filter(Boolean).join(".")
      : undefined;
  const names = [...tools].filter((tool) => tool !== "" || tools.size === 1);
  return (names.length > 0 ? names : [undefined]).map((tool) => ({ functor, key, tool }));
}

/** `isTraced` picks the functors whose results to follow. */
export function traceReadings(rules: readonly Rule[], isTraced = isLenient): Readings {
  const actions = traceActions(rules);
  const of = (rule: Rule, literal: Apply): Reading[] => {
    const functor = operationOf(literal);
    const [text, ...keys] = literal.args;
    return isTraced(functor)
      ? readingOf(
          functor,
          keys.map((key) => constantIn(rule.body, key)),
          actions.at(rule, text),
        )
      : [];
  };
  const flow = traceFlow(rules, (literal, { rule, label, labelsOf }) => {
    if (literal.kind !== "apply") return;
    const operation = operationOf(literal) ?? "";
    const { result, args } = literal;
    label(
      result,
      of(rule, literal).map((reading) => JSON.stringify(reading)),
    );
    if (monotonic.includes(operation)) for (const arg of args) label(result, labelsOf(arg));
    if ((operation === "-" || operation === "/") && args.length === 2) label(result, labelsOf(args[0]));
  });
  const decoded = (labels: Labels): Reading[] => [...labels].map((label) => JSON.parse(label));
  return {
    of,
    at: (rule, pattern) => decoded(flow.at(rule, pattern)),
    inColumn: (relation, index) => decoded(flow.inColumn(relation, index)),
  };
}
