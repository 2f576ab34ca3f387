// `sasy/evaluator`: what generated modules import. It is not meant for code written by hand.
export { certainRows, firstRows } from "./aggregate.ts";
export type { Database } from "./database.ts";
export { doubtOf, either, Failure, failed, type Truth } from "./failure.ts";
export { attempt, isFloat, isNumber, isSymbol, isTuple, isUnsigned } from "./functor.ts";
export { newFlow, newMemo, newRowSet, newStratum, newView, someAncestor } from "./parts.ts";
export type { DecisionRule, Evaluator, Policy, Ruling, Unlisted } from "./policy.ts";
export { agrees, equal, fieldsOf, keyOf, truthOf } from "./row.ts";
export type { Sink } from "./row-set.ts";
export { facts } from "./store.ts";
export type { MessageFacts } from "./world.ts";
