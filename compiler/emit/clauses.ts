// One rule as one function.
import type { ClausePlan, Step } from "../plan/plan.ts";
import type { Predicate } from "../rewrite/clause.ts";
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

export function clauseFunction(
  plan: ClausePlan,
  predicate: Predicate,
  delivery: Delivery,
  context: Context,
): Definition {
  const body = new Body(context);
  const isView = predicate.strategy.kind === "view";
  const parameters = plan.parameters.map((variable) => {
    if (!isView) return { name: body.parameter(variable), type: typeOf(variable.type, context.module) };
    const name = body.names.issue("message");
    body.unifyMessage(variable, name);
    return { name, type: helper("MessageFacts") };
  });
  /** How many loops are open once the result is settled. Those further in only look for a witness. */
  let settled: number | undefined;
  for (const step of plan.steps) {
    if (plan.result.every((term) => body.isBound(term))) settled ??= body.loops.length;
    body.seeksWitness = settled !== undefined;
    emitStep(step, body);
  }
  const values = plan.result.map((term, place) =>
    isView && place === 0 ? body.message(term) : body.value(term),
  );
  let shape: FunctionShape;
  if (delivery.kind === "truth") shape = truthFunction(body, predicate);
  else if (delivery.kind === "rows" && !predicate.fallible && body.isDistinct(plan.result))
    shape = listFunction(body, values, delivery.rowType);
  else shape = rowsFunction(body, values, predicate, delivery, settled ?? body.loops.length);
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

function doubtIn(body: Body): Code | undefined {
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
  const search = body.around(code`${out}.push([${values}]);`, exit);
  return {
    parameters: [],
    returns: code`readonly ${rowType}[]`,
    body: lines(code`const ${out}: ${rowType}[] = [];`, search, exit),
  };
}

function rowsFunction(
  body: Body,
  values: readonly Code[],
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
  const next = settled < body.loops.length && (label ? code`continue ${label};` : exit);
  const search = body.around(
    lines(code`${out}.add(${row});`, next && doubt ? code`if (!${doubt}) ${next}` : next),
    exit,
  );
  if (kind === "sink")
    return { parameters: [{ name: out, type: code`${helper("Sink")}<${rowType}>` }], returns, body: search };
  return {
    parameters: [],
    returns,
    body: lines(code`const ${out} = ${helper("newRowSet")}<${rowType}>(db);`, search, exit),
  };
}
