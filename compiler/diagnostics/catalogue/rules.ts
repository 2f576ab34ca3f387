import { defineError, defineWarning } from "../entry.ts";
import { constantAdvice } from "../habits.ts";
import { counted, didYouMean } from "../phrases.ts";

/** Where an unbound variable stands, which decides the advice. */
export type UnboundPlace = "fact" | "negation" | "alternative" | "aggregate" | "decision" | "head" | "other";

const bindingAdvice: Readonly<Record<UnboundPlace, (name: string) => string>> = {
  fact: (name) => `a fact holds only constants; for text, write \`"${name}"\``,
  negation: (name) =>
    `\`!\` only tests values: bind \`${name}\` in a positive atom, or write \`_\` for any value or \`"${name}"\` for text`,
  alternative: (name) =>
    `every alternative of \`;\` must bind \`${name}\`; note that \`,\` binds tighter than \`;\``,
  aggregate: (name) =>
    `\`count\`, \`sum\` and \`mean\` bind nothing outside their braces; to group by \`${name}\`, bind it in an atom outside`,
  decision: (name) => `say which action is decided, with \`Actions(${name}, a)\``,
  head: (name) =>
    `a rule lists rows and takes no parameters, even if \`inline\`: bind \`${name}\` in a positive atom of its body`,
  other: (name) => `bind it in a positive atom or with \`${name} = …\`; for text, write \`"${name}"\``,
};

export const variableUnbound = defineError({
  code: "variable_unbound",
  explanation:
    "Nothing gives a variable its values. That takes a positive atom, an `=` whose other side is known, or the body of a `min` or `max`.",
  wording: ({
    name,
    place,
    nearest,
  }: {
    name: string;
    place: UnboundPlace;
    nearest: string | undefined;
  }) => ({
    message: `nothing gives \`${name}\` a value`,
    help:
      constantAdvice(name) ??
      [didYouMean(nearest) ?? [], bindingAdvice[place](name)].flat().join(" if not, "),
  }),
});

export const wildcardMisplaced = defineError({
  code: "wildcard_misplaced",
  explanation:
    "`_` stands where a value is needed: in a head, in arithmetic, as a functor's argument, or on both sides of a comparison.",
  wording: ({ inHead }: { inHead: boolean }) => ({
    message: `\`_\` cannot stand ${inHead ? "in the head of a rule" : "where a value is needed"}`,
    help: `write a constant, or a variable that the body binds${inHead ? ", as `Actions(idx, a)` binds `idx`" : ""}`,
  }),
});

export const recursionUnstratified = defineError({
  code: "recursion_unstratified",
  explanation:
    "A relation depends on itself through `!` or an aggregate, so it would have to be complete before it is computed. The message lists each step of the cycle.",
  wording: (details: { name: string; through: "negation" | "an aggregate"; steps: readonly string[] }) => ({
    message: `\`${details.name}\` depends on itself through ${details.through}: ${details.steps.join(", ")}`,
    help: `break the cycle: what is read through ${details.through} must not depend on the rule that reads it`,
  }),
});

export const aggregateCircular = defineError({
  code: "aggregate_circular",
  explanation: "Aggregates in one rule each need a value that another one computes.",
  wording: ({ name }: { name: string }) => ({
    message: `this aggregate needs \`${name}\`, which in turn needs the aggregate's result`,
    help: `bind \`${name}\` in an atom outside, or rename it inside the braces`,
  }),
});

export const aggregateDisjunction = defineError({
  code: "aggregate_disjunction",
  explanation: "The body of an aggregate has alternatives, from `;` or from `!` before several conditions.",
  wording: () => ({
    message: "the body of an aggregate cannot have alternatives",
    help: "give the alternatives a relation of their own, and aggregate over that",
  }),
});

export const aggregateWildcard = defineWarning({
  code: "aggregate_wildcard",
  explanation:
    "A `count`, `sum` or `mean` over several atoms goes through the distinct combinations of its named variables. Rows that differ only at a `_` count as one, so the total comes out too low. See [aggregates](language.md#aggregates).",
  wording: ({ aggregator }: { aggregator: string }) => ({
    message: `this \`${aggregator}\` takes rows that differ only at this \`_\` as one`,
    help: "name the column, as in `_id`, so that every row counts",
  }),
});

export const aggregateTargetShadows = defineWarning({
  code: "aggregate_target_shadows",
  explanation:
    "The `n` of an aggregate such as `max n` is bound both inside the aggregate and outside it. These are two different variables, so the outer one does not select the rows.",
  wording: ({ name, aggregator }: { name: string; aggregator: string }) => ({
    message: `\`${name}\` in this \`${aggregator}\` is not the \`${name}\` outside it`,
    help: "rename one of them",
  }),
});

export const alternativesTooMany = defineError({
  code: "alternatives_too_many",
  explanation:
    "A rule with `;` or with several heads stands for one plain rule for each combination. Here one rule, or the whole policy, gives more than the [limit](language.md#limits).",
  wording: ({ limit, unit }: { limit: number; unit: "alternative" | "repeated term" }) => ({
    message: `writing out this rule's \`;\` passes the limit of ${counted(limit, unit)}`,
    help: "give each group of alternatives a relation of its own",
  }),
});

export const ruleTooComplex = defineError({
  code: "rule_too_complex",
  explanation: "One alternative of a rule passes a [limit](language.md#limits) on terms or aggregates.",
  wording: ({ limit, unit }: { limit: number; unit: "term" | "aggregate" }) => ({
    message: `this rule has more than ${counted(limit, unit)}`,
    help: "move a part of it into a relation of its own",
  }),
});

export const elementsNegated = defineError({
  code: "elements_negated",
  explanation:
    "`[_]`, or an `[i]` that nothing else binds, stands under a `!`. That could mean that some element fails the test, or that none passes it.",
  wording: ({ list }: { list: string }) => ({
    message: `under \`!\`, this could mean some element of \`${list}\` or none`,
    help: `for "some element is not", write \`x = ${list}[_], !Known(x)\`; for "none is", write \`0 = count : { x = ${list}[_], Known(x) }\``,
  }),
});
