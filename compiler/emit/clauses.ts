// One rule as one function.

import type { Predicate } from "../analysis/clause.ts";
import type { ClausePlan, Step } from "../plan/plan.ts";
import { textsMadeBy } from "../plan/texts.ts";
import { Body, type Context } from "./body.ts";
import { type Code, code, lines } from "./code.ts";
import { type Definition, type FunctionShape, helper } from "./declarations.ts";
import { emitFold } from "./folds.ts";
import { emitAgree, emitApply, emitCompare, emitConstruct, emitMeet } from "./goals.ts";
import { emitRead } from "./reads.ts";
import { truthTypeOf, typeOf } from "./types.ts";

/** The function says whether the rule holds, returns its rows, or adds them to a sink that it is given. */
export type Delivery =
  { readonly kind: "truth" } | { readonly kind: "rows" | "sink"; readonly rowType: Code };

/** A rule's steps, before what it does with a row. */
export interface Search {
  readonly body: Body;
  readonly parameters: FunctionShape["parameters"];
  /** How many loops are open once the result is settled. Those further in only look for a witness. */
  readonly settled: number;
}

export function searchOf(plan: ClausePlan, { strategy }: Predicate, context: Context): Search {
  const body = new Body(context);
  const parameters = plan.parameters.map((variable) => {
    if (strategy.kind !== "view" && strategy.kind !== "move") {
      const type = typeOf(variable.type, context.module);
      return {
        name: body.parameter(variable),
        type: variable.uncertain ? code`${type} | ${helper("Failure")}` : type,
      };
    }
    const name = body.names.issue("message");
    body.unifyMessage(variable, name);
    return { name, type: helper("MessageFacts") };
  });
  let settled: number | undefined;
  for (const step of plan.steps) {
    if (plan.result.every((term) => body.isBound(term))) settled ??= body.loops.length;
    body.seeksWitness = settled !== undefined;
    emitStep(step, body);
  }
  return { body, parameters, settled: settled ?? body.loops.length };
}

export function clauseFunction(
  plan: ClausePlan,
  predicate: Predicate,
  delivery: Delivery,
  context: Context,
): Definition {
  const { body, parameters, settled } = searchOf(plan, predicate, context);
  const isView = predicate.strategy.kind === "view";
  const made = isView ? [] : textsMadeBy(plan).map((term) => body.value(term));
  const values = plan.result.map((term, place) =>
    isView && place === 0 ? body.message(term) : body.value(term),
  );
  let shape: FunctionShape;
  if (delivery.kind === "truth") shape = truthFunction(body, predicate);
  else if (
    delivery.kind === "rows" &&
    !predicate.fallible &&
    made.length === 0 &&
    body.isDistinct(plan.result)
  )
    shape = listFunction(body, values, delivery.rowType);
  else shape = rowsFunction(body, { values, made }, predicate, delivery, settled);
  return {
    kind: "function",
    scope: "session",
    ...shape,
    parameters: [...shape.parameters, ...parameters],
    sources: plan.clause.sources,
  };
}

function emitStep(step: Step, body: Body): void {
  if (step.kind === "read") emitRead(step, body);
  else if (step.kind === "fold") emitFold(step, body);
  else if (step.kind === "apply") emitApply(step, body);
  else if (step.kind === "construct") emitConstruct(step, body);
  else if (step.kind === "compare") emitCompare(step, body);
  else if (step.kind === "agree") emitAgree(step, body);
  else emitMeet(step, body);
}

export function doubtIn(body: Body): Code | undefined {
  return body.doubts.length > 0 ? code`${helper("doubtOf")}(${body.doubts})` : undefined;
}

function truthFunction(body: Body, predicate: Predicate): FunctionShape {
  const doubt = doubtIn(body);
  const no = code`return false;`;
  let statements: Code;
  if (body.loops.length === 0)
    statements = body.around(doubt ? code`return ${doubt} ?? true;` : code`return true;`, no);
  else if (!doubt) statements = lines(body.around(code`return true;`, no), no);
  else {
    const search = body.around(
      lines(code`truth = ${doubt} ?? true;`, code`if (truth === true) return true;`),
      no,
    );
    statements = lines(code`let truth: ${helper("Truth")} = false;`, search, code`return truth;`);
  }
  return { parameters: [], returns: truthTypeOf(predicate), body: statements };
}

function listFunction(body: Body, values: readonly Code[], rowType: Code): FunctionShape {
  const out = body.names.issue("out");
  const exit = code`return ${out};`;
  const search = body.around(lines(code`${out}.push([${values}]);`, body.endsAtRow && code`break;`), exit);
  return {
    parameters: [],
    returns: code`readonly ${rowType}[]`,
    body: lines(code`const ${out}: ${rowType}[] = [];`, search, exit),
  };
}

function rowsFunction(
  body: Body,
  { values, made }: Record<"values" | "made", readonly Code[]>,
  { fallible }: Predicate,
  { kind, rowType }: Exclude<Delivery, { kind: "truth" }>,
  settled: number,
): FunctionShape {
  const doubtful = doubtIn(body);
  const doubt = doubtful && body.constant("doubt", doubtful);
  const row = code`[${fallible ? [...values, doubt ?? code`undefined`] : values}]`;
  const returns = kind === "sink" ? code`void` : code`readonly ${rowType}[]`;
  if (kind === "rows" && body.loops.length === 0) {
    return { parameters: [], returns, body: body.around(code`return [${row}];`, code`return [];`) };
  }
  const out = body.names.issue("out");
  const exit = kind === "sink" ? code`return;` : code`return ${out}.rows;`;
  const label = body.loops[settled - 1];
  const next = body.endsAtRow
    ? code`break ${body.endsAtRow};`
    : settled < body.loops.length && (label ? code`continue ${label};` : exit);
  const added = made.length > 0 ? [row, code`${helper("lengthOf")}(${made})`] : [row];
  const search = body.around(
    lines(code`${out}.add(${added});`, next && doubt ? code`if (!${doubt}) ${next}` : next),
    kind === "sink" ? exit : code`return [];`,
    kind === "sink" ? undefined : code`const ${out} = ${helper("newRowSet")}<${rowType}>(db);`,
  );
  if (kind === "sink")
    return { parameters: [{ name: out, type: code`${helper("Sink")}<${rowType}>` }], returns, body: search };
  return { parameters: [], returns, body: lines(search, exit) };
}
