// A user's turn is computed from nothing, so a test that it descends from a message never holds.

import { groupBy } from "../core/group-by.ts";
import { literalsIn } from "../core/literals.ts";
import type { Atom, Literal, Pattern, Relation, Rule } from "../core/program.ts";
import { userTurnDescends } from "../diagnostics/catalogue/values.ts";
import type { Diagnostic } from "../diagnostics/diagnostic.ts";
import { effectsOf } from "./analysis/effects.ts";
import type { Subject } from "./subject.ts";

/** For each relation, the columns in which every row has some property. */
type Columns = Map<Relation, ReadonlySet<number>>;

function inColumns({ relation, args }: Atom, columns: Columns): Pattern[] {
  return args.filter((arg, column) => arg.kind === "variable" && columns.get(relation)?.has(column));
}

/** Starts from every column and strikes out what some rule does not show, so recursion keeps its property. */
function columnsWhere(
  rules: readonly Rule[],
  given: Columns,
  holdsFor: (body: readonly Literal[], columns: Columns) => Pattern[],
): Columns {
  const rulesOf = groupBy(rules, (rule) => rule.relation);
  const columns: Columns = new Map(given);
  for (const relation of rulesOf.keys()) columns.set(relation, new Set(relation.columns.keys()));
  for (let changed = true; changed; ) {
    changed = false;
    for (const { relation, head, body } of rules) {
      const before = columns.get(relation) as ReadonlySet<number>;
      if (before.size === 0) continue;
      const shown = holdsFor(body, columns);
      const after = new Set([...before].filter((column) => shown.includes(head[column] as Pattern)));
      changed ||= after.size < before.size;
      columns.set(relation, after);
    }
  }
  return columns;
}

function fromAtoms(body: readonly Literal[], columns: Columns): Pattern[] {
  return body.flatMap((literal) =>
    literal.kind === "atom" && !literal.negated ? inColumns(literal, columns) : [],
  );
}

function userRolesIn(body: readonly Literal[]): Pattern[] {
  return body.flatMap((literal) =>
    literal.kind === "construct" && literal.branch === "UserRole" ? [literal.value] : [],
  );
}

function userTurnsIn(body: readonly Literal[], columns: Columns): Pattern[] {
  const roles = userRolesIn(body);
  const records = body.flatMap((literal) => {
    if (literal.kind === "apply" && literal.callee.kind === "field")
      return roles.includes(literal.result) ? literal.args : [];
    return literal.kind === "construct" && literal.fields.some((field) => roles.includes(field))
      ? [literal.value]
      : [];
  });
  const direct = body.flatMap((literal) =>
    literal.kind === "atom" &&
    literal.relation.supplied === "SentMessage" &&
    records.includes(literal.args[1] as never)
      ? literal.args.slice(0, 1)
      : [],
  );
  return [...direct, ...fromAtoms(body, columns)];
}

export function userTurnsOrdered({ program }: Subject): Diagnostic[] {
  const { rules, relations } = program;
  if (!rules.some(({ body }) => userRolesIn(literalsIn(body)).length > 0)) return [];
  const edgeEnds = relations.flatMap((relation): [Relation, Set<number>][] => {
    const column =
      relation.supplied === "DependsOn" ? 0 : relation.supplied?.startsWith("Edge") ? 1 : undefined;
    return column === undefined ? [] : [[relation, new Set([column])]];
  });
  const withInputs = columnsWhere(rules, new Map(edgeEnds), fromAtoms);
  const userTurns = columnsWhere(rules, new Map(), userTurnsIn);
  const effects = effectsOf(program);
  return rules.flatMap(({ relation, body }) => {
    const literals = literalsIn(body);
    const turns = userTurnsIn(literals, userTurns);
    // A count may be tested either way round.
    const slips = (atom: Atom): boolean =>
      body.includes(atom)
        ? effects.get(relation)?.has(atom.negated ? "permits" : "forbids") === true
        : effects.has(relation);
    const descents = literals.filter(
      (literal): literal is Atom =>
        literal.kind === "atom" &&
        inColumns(literal, withInputs).some(
          (id) => turns.includes(id) && !inColumns(literal, userTurns).includes(id),
        ),
    );
    return descents.filter(slips).map(({ span }) => userTurnDescends.at(span));
  });
}
