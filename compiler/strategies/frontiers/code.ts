// The code of a frontier: a declaration beside its view, and a loop over the rows that it picks.
import { type AtomGoal, isUncertain, type Term } from "../../analysis/clause.ts";
import type { Body, Context } from "../../emit/body.ts";
import { type Code, code, join, label } from "../../emit/code.ts";
import { helper } from "../../emit/declarations.ts";
import { emitRows } from "../../emit/reads.ts";
import { perSession } from "../../emit/stores.ts";
import type { Key, Procedure } from "../../plan/plan.ts";
import { type Bound, type Range, rangeCode, windowCode } from "../ranges.ts";

/** A relation that the rule negates, and that holds of all that is behind a message of which it holds. */
export interface Settler {
  readonly procedure: Procedure;
  readonly args: readonly Term[];
}

export interface FrontierPlan {
  readonly atom: AtomGoal;
  readonly keys: readonly Key[];
  readonly range: Range;
  readonly window: readonly Bound[];
  /** The rule stops at the first row for which it holds. */
  readonly seeksWitness: boolean;
  /** The method of `Frontier` that gives the rows. */
  readonly pick: "latest" | "unsettled" | "recorded";
  readonly order: "ancestry" | "recording";
  /** Two rows are of one kind if they have the same in these columns, and these give the same for their messages. */
  readonly columns: readonly number[];
  readonly kinds: readonly Procedure[];
  readonly settlers: readonly Settler[];
}

export function writeFrontier(plan: FrontierPlan, body: Body): void {
  const { atom, keys, range, window, pick } = plan;
  const args = [
    rangeCode(range, body),
    code`[${keys.map(({ term }) => body.value(term))}]`,
    ...(pick === "unsettled" ? [settledTest(plan, body)] : []),
    ...[windowCode(window, body) ?? []].flat(),
  ];
  emitRows(
    atom,
    code`${frontierName(plan, body.context)}.${label(pick)}(${args})`,
    atom.args,
    body,
    "forward",
  );
}

function settledTest({ atom, settlers }: FrontierPlan, body: Body): Code {
  const row = body.names.issue("candidate");
  const codeFor = (term: Term): Code => {
    const column = atom.args.indexOf(term);
    return column < 0 ? body.value(term) : column === 0 ? code`${row}[0].id` : code`${row}[${column}]`;
  };
  const tests = settlers.map(({ procedure, args }) => {
    const known = args.filter(isUncertain).map((term) => code`!${helper("failed")}(${codeFor(term)})`);
    const call = code`${body.context.procedureName(procedure)}(${args.map(codeFor)})`;
    return join([...known, procedure.predicate.fallible ? code`${call} === true` : call], " && ");
  });
  return code`(${row}) => ${join(tests, " || ")}`;
}

function frontierName(
  { atom: { predicate }, keys, order, columns, kinds }: FrontierPlan,
  context: Context,
): Code {
  const bound = keys.map(({ column }) => column);
  const kind = [
    ...columns.map((column) => code`each[${column}]`),
    ...kinds.map((procedure) => code`${context.procedureName(procedure)}(each[0].id)`),
  ];
  const rules = [
    code`keys: [${bound}]`,
    code`order: ${order}`,
    ...(kind.length > 0 ? [code`kind: (each) => [${kind}]`] : []),
  ];
  const value = code`${helper("newFrontier")}(db, ${context.storeName(predicate)}, { ${rules} })`;
  return context.module.constant(
    predicate,
    value.text,
    `${context.module.titles.keyed(predicate, bound)}_frontier`,
    () => perSession(value),
  );
}
