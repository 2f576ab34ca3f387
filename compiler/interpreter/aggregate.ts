import { Failure } from "../../runtime/evaluator/failure.ts";
import type { Value } from "../../runtime/evaluator/value.ts";
import type { Aggregate } from "../core/program.ts";
import { storedRowCost } from "./budget.ts";
import { fold } from "./operations.ts";
import type { Query } from "./query.ts";
import { type Database, search, type Visitor } from "./search.ts";
import { Table } from "./table.ts";

/** Each outcome is the result, then the witnesses. */
export function evaluateAggregate(
  database: Database,
  literal: Aggregate,
  body: Query,
  outer: readonly Value[],
): Value[][] | Failure {
  const { aggregator, target, witnesses } = literal;
  const columns = [...(target ? [target] : []), ...witnesses.map(({ inside }) => inside), ...literal.over];
  const range = new Table(database.numbering);
  const collect: Visitor = ({ bindings, doubt }) => {
    database.budget.spend(storedRowCost / 10);
    range.add({ cells: columns.map((column) => bindings.get(column)), doubt });
    return false;
  };
  search(database, body, collect, { given: literal.outer.map((variable, at) => [variable, outer[at]]) });

  const doubt = range.all().find((row) => row.doubt)?.doubt;
  if (doubt) return doubt;
  const rows = range.all().map(({ cells }) => cells as Value[]);
  const targets = rows.map(([first]) => first as Value);
  const result = fold(aggregator, targets, literal.result.type);
  if (result === undefined) return [];
  if (result instanceof Failure) return result;
  if (witnesses.length === 0) return [[result]];
  return rows.filter(([first]) => first === result).map((row) => row.slice(0, witnesses.length + 1));
}
