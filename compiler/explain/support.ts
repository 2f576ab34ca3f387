// The rows that a derived row rests on.
import type { Aggregate, Literal, Relation } from "../core/program.ts";
import type { Model } from "../interpreter/model.ts";
import { prepare } from "../interpreter/query.ts";
import { search, type Visitor } from "../interpreter/search.ts";
import type { Derivation, Row } from "../interpreter/table.ts";

export interface Fact {
  readonly relation: Relation;
  readonly row: Row;
}

export interface Support {
  readonly facts: readonly Fact[];
  readonly abridged: boolean;
}

const mostAggregatedRows = 20;

function aggregated(model: Model, literal: Aggregate, { bindings }: Derivation): Support {
  const { aggregator, result, target, outer, body } = literal;
  const given = outer.map((variable) => [variable, bindings.get(variable)] as const);
  if (given.some(([, value]) => value === undefined)) return { facts: [], abridged: false };
  const outcome = result.kind === "constant" ? result.value : bindings.get(result);
  const extreme = (aggregator === "min" || aggregator === "max") && outcome !== undefined;
  const facts = new Map<Row, Fact>();
  let count = 0;
  const collect: Visitor = (solution) => {
    if (extreme && target && solution.bindings.get(target) !== outcome) return false;
    if (++count > mostAggregatedRows) return true;
    for (const [{ relation }, row] of solution.premises) facts.set(row, { relation, row });
    return false;
  };
  const abridged = search(model, prepare(body, outer), collect, { given });
  return { facts: [...facts.values()], abridged };
}

/** What `literals`, of the rule that made a derivation, matched or ranged over. */
export function supportOf(model: Model, derivation: Derivation, literals: readonly Literal[]): Support {
  const parts = literals.map((literal): Support => {
    if (literal.kind === "aggregate") return aggregated(model, literal, derivation);
    if (literal.kind !== "atom") return { facts: [], abridged: false };
    const row = derivation.premises.get(literal);
    return { facts: row ? [{ relation: literal.relation, row }] : [], abridged: false };
  });
  return { facts: parts.flatMap(({ facts }) => facts), abridged: parts.some(({ abridged }) => abridged) };
}

/** `root` and all that it rests on, nearest first. */
export function factsBehind(model: Model, root: Fact): Fact[] {
  const found = new Map([[root.row, root]]);
  for (const { derivation } of found.keys()) {
    if (!derivation) continue;
    for (const fact of supportOf(model, derivation, derivation.rule.body).facts) found.set(fact.row, fact);
  }
  return [...found.values()];
}
