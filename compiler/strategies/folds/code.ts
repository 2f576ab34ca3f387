// The code of a fold: totals beside their view, and a function that works out the keys and reads the tally.
import type { AtomGoal, Column, FoldGoal, Term } from "../../analysis/clause.ts";
import type { Body, Context } from "../../emit/body.ts";
import { searchOf } from "../../emit/clauses.ts";
import { type Code, code, indented, label, lines, remark } from "../../emit/code.ts";
import { helper } from "../../emit/declarations.ts";
import { emitOutcome, hasWitnesses, orderOf } from "../../emit/folds.ts";
import { nested } from "../../emit/frames.ts";
import { emitRows } from "../../emit/reads.ts";
import { perSession } from "../../emit/stores.ts";
import { typeOf } from "../../emit/types.ts";
import { givesOneRow } from "../../plan/multiplicity.ts";
import type { ClausePlan, Key, Procedure } from "../../plan/plan.ts";
import { type Bound, type Range, rangeCode, windowCode } from "../ranges.ts";

/** Keeps only the messages that are, or are not, ancestors of those that the procedure lists. */
export interface Cut {
  readonly side: "behind" | "notBehind";
  readonly procedure: Procedure;
  readonly args: readonly Term[];
}

export interface TotalsPlan {
  /** Its steps work out the keys. */
  readonly procedure: Procedure;
  readonly atom: AtomGoal;
  readonly keys: readonly Key[];
  readonly range: Range;
  readonly window: readonly Bound[];
  readonly cuts: readonly Cut[];
  /** What the aggregate ranges over: its target and witnesses, then what else tells two rows apart. */
  readonly part: readonly Term[];
  readonly namesMessage: boolean;
}

export function writeTotals(fold: FoldGoal, plan: TotalsPlan, body: Body): void {
  const outer = fold.args.slice(0, fold.outer).map((term) => body.value(term));
  const totals = { numbers: "numberTotal", floats: "floatTotal", mean: "average" } as const;
  emitOutcome(fold, body, "tally", code`${tallyName(fold, plan, body.context)}(${outer})`, {
    count: (tally) => code`${tally}.count`,
    total: (tally, kind) => code`${helper(totals[kind])}(${tally})`,
    best: (tally) => code`${helper("bestRows")}(${tally})`,
  });
}

function partType({ part }: TotalsPlan, { module }: Context): Code {
  return code`readonly [${part.map(({ type }: Pick<Column, "type">) => typeOf(type, module))}]`;
}

function tallyName(fold: FoldGoal, plan: TotalsPlan, context: Context): Code {
  const { procedure, keys, range, window } = plan;
  const { predicate } = procedure;
  const [clause] = procedure.clauses as [ClausePlan];
  const title = context.module.titles.inRule(predicate, clause.clause.sources[0]);
  return context.module.hoisted(fold.predicate, "tally", title, () => {
    const { body, parameters } = searchOf(clause, predicate, context);
    const doubt = body.doubt();
    const cuts = ["behind", "notBehind"].flatMap((side) => {
      const [first, ...others] = plan.cuts
        .filter((cut) => cut.side === side)
        .map(
          (cut) => code`${context.procedureName(cut.procedure)}(${cut.args.map((term) => body.value(term))})`,
        );
      if (!first) return [];
      return code`${label(side)}: ${others.length > 0 ? code`[${[first, ...others].map((call) => code`...${call}`)}]` : first}`;
    });
    const limits = windowCode(window, body, cuts);
    const args = [
      rangeCode(range, body),
      code`[${keys.map(({ term }) => body.value(term))}]`,
      ...(doubt ? [limits ?? code`undefined`, doubt] : limits ? [limits] : []),
    ];
    const tally = code`${helper("Tally")}<${partType(plan, context)}>`;
    const none = code`return ${helper("emptyTally")};`;
    const totals = totalsName(fold, plan, context);
    const returns = predicate.fallible ? code`${tally} | ${helper("Failure")}` : tally;
    const sure = (value: Code): Code => (predicate.fallible ? value : code`${value} as ${tally}`);
    const whole = body.names.issue("whole");
    const statements =
      body.loops.length === 0
        ? nested(body.frames, code`return ${sure(code`${totals}.of(${args})`)};`, { exit: none })
        : lines(
            nested(
              body.frames,
              code`${whole} = ${sure(code`${totals}.plus(${whole}, ${totals}.of(${args}))`)};`,
              { exit: none, prepare: code`let ${whole}: ${returns} = ${helper("emptyTally")};` },
            ),
            code`return ${whole};`,
          );
    return {
      kind: "function",
      scope: "session",
      parameters,
      returns,
      body: statements,
      sources: clause.clause.sources,
      comment: remark`Its \`${fold.aggregator}\`, read from running totals.`,
      isPart: true,
    };
  });
}

function totalsName(fold: FoldGoal, plan: TotalsPlan, context: Context): Code {
  const { atom, keys, part, namesMessage } = plan;
  const { aggregator } = fold;
  const view = context.plan.views.get(atom.predicate);
  const values = part.map((term) => {
    const column = atom.args.indexOf(term);
    return term.kind === "constant" ? term.value : column === 0 ? code`each[0].id` : code`each[${column}]`;
  });
  const isExtreme = aggregator === "min" || aggregator === "max";
  const rules = lines(
    code`keys: [${keys.map(({ column }) => column)}],`,
    code`part: (each) => [${values}] as ${partType(plan, context)},`,
    namesMessage && code`distinct: ${view && givesOneRow(view) ? "rows" : "messages"},`,
    isExtreme
      ? code`order: ${orderOf(aggregator, fold.predicate.columns[fold.outer])},`
      : aggregator !== "count" && code`sums: true,`,
    hasWitnesses(fold) && code`keepsTies: true,`,
  );
  return context.module.constant(
    fold.predicate,
    "totals",
    `${context.module.titles.of(fold.predicate)}_totals`,
    () =>
      perSession(
        lines(
          code`${helper("newTotals")}(db, ${context.storeName(atom.predicate)}, {`,
          indented(rules),
          code`})`,
        ),
      ),
  );
}

export interface ExtremePlan extends Pick<TotalsPlan, "atom" | "keys" | "range" | "window"> {
  readonly column: number;
  readonly aggregator: "min" | "max";
}

export function writeExtreme(
  { atom, keys, range, window, column, aggregator }: ExtremePlan,
  body: Body,
): void {
  const { context } = body;
  const { predicate } = atom;
  const bound = keys.map((key) => key.column);
  const compared = predicate.columns[column] as Column;
  const rules = [
    code`keys: [${bound}]`,
    code`part: (each) => [each[${column}] as ${typeOf(compared.type, context.module)}, each] as const`,
    code`distinct: "rows"`,
    code`order: ${orderOf(aggregator, compared)}`,
  ];
  const value = code`${helper("newTotals")}(db, ${context.storeName(predicate)}, { ${rules} })`;
  const totals = context.module.constant(
    predicate,
    value.text,
    `${context.module.titles.keyed(predicate, bound)}_${aggregator}`,
    () => perSession(value),
  );
  const args = [
    rangeCode(range, body),
    code`[${keys.map(({ term }) => body.value(term))}]`,
    ...[windowCode(window, body) ?? []].flat(),
  ];
  emitRows(atom, code`${totals}.leading(${args})`, atom.args, body, "forward");
}
