// `sasy/evaluator`: what generated modules import. It is not meant for code written by hand.
export { certainRows, firstRows } from "./aggregate.ts";
export type { Database } from "./database.ts";
export { doubtOf, either, Failure, failed, type Truth } from "./failure.ts";
export { attempt, isFloat, isNumber, isSymbol, isTuple, isUnsigned } from "./functor.ts";
export { newFlow } from "./interface-1.ts";
export {
  newFrontier,
  newMemo,
  newRowSet,
  newStratum,
  newTotals,
  newView,
  newWalk,
  someAncestor,
  someInContext,
} from "./parts.ts";
export type { DecisionRule, Evaluator, Policy, Ruling, Unlisted } from "./policy.ts";
export { agrees, equal, fieldsOf, keyOf, rowsIf, truthOf } from "./row.ts";
export { lengthOf, type Sink } from "./row-set.ts";
export { countOf, mayBe, narrowed, partOf, remembered, someRow } from "./shorthand.ts";
export { facts } from "./store.ts";
export { bestRows, emptyTally, type Tally } from "./totals.ts";
export type { MessageFacts } from "./world.ts";
