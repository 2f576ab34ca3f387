// One rule as one function, with a block for each of its alternatives.

import type { Predicate, Variable } from "../analysis/clause.ts";
import type { ClausePlan, Step } from "../plan/plan.ts";
import { textsMadeBy } from "../plan/texts.ts";
import { inputsOf } from "../rewrite/choices.ts";
import { Body, type Context } from "./body.ts";
import { emitCall } from "./calls.ts";
import { type Code, code, indented, lines, remark } from "./code.ts";
import { type Definition, type FunctionShape, helper } from "./declarations.ts";
import { emitFold } from "./folds.ts";
import { alwaysPasses, nested, type Surroundings, sharedStart } from "./frames.ts";
import { emitAgree, emitApply, emitCompare, emitConstruct, emitMeet } from "./goals.ts";
import type { Names } from "./names.ts";
import { emitRead } from "./reads.ts";
import { truthTypeOf, typeOf } from "./types.ts";

/** The function says whether the rule holds, returns its rows, or adds them to a sink that it is given. */
export type Delivery =
  { readonly kind: "truth" } | { readonly kind: "rows" | "sink"; readonly rowType: Code };

/** The plans of one rule, which take the same parameters. */
export type Alternatives = [ClausePlan, ...ClausePlan[]];

type Parameters = FunctionShape["parameters"];

/** An alternative's steps, before what it does with a row. */
interface Search {
  readonly plan: ClausePlan;
  readonly body: Body;
  /** How many loops are open once the result is settled. Those further in only look for a witness. */
  readonly settled: number;
}

function isGivenMessage({ strategy }: Predicate): boolean {
  return strategy.kind === "view" || strategy.kind === "move";
}

function parametersOf(plan: ClausePlan, predicate: Predicate, names: Names, { module }: Context): Parameters {
  return plan.parameters.map((variable, place) => {
    if (isGivenMessage(predicate)) return { name: names.issue("message"), type: helper("MessageFacts") };
    const type = typeOf(variable.type, module);
    return {
      name: names.issue((place < inputsOf(predicate) && predicate.columns[place]?.name) || variable.name),
      type: variable.uncertain ? code`${type} | ${helper("Failure")}` : type,
    };
  });
}

function search(plan: ClausePlan, predicate: Predicate, parameters: Parameters, body: Body): Search {
  for (const [place, { name }] of parameters.entries()) {
    const variable = plan.parameters[place] as Variable;
    if (isGivenMessage(predicate)) body.unifyMessage(variable, name);
    else body.unify(variable, name);
  }
  body.arity = parameters.length;
  for (const step of plan.steps)
    if (step.kind === "construct" && step.branch) body.branches.set(step.args[0], step.branch);
  let settled: number | undefined;
  for (const step of plan.steps) {
    if (plan.result.every((term) => body.isBound(term))) settled ??= body.loops.length;
    body.seeksWitness = settled !== undefined;
    emitStep(step, body);
  }
  return { plan, body, settled: settled ?? body.loops.length };
}

/** For a strategy that ends the rule in a way of its own. */
export function searchOf(
  plan: ClausePlan,
  predicate: Predicate,
  context: Context,
): { body: Body; parameters: Parameters } {
  const body = new Body(context, context.module.names.forFunction());
  const parameters = parametersOf(plan, predicate, body.names, context);
  search(plan, predicate, parameters, body);
  return { body, parameters };
}

export function ruleFunction(
  plans: Alternatives,
  predicate: Predicate,
  delivery: Delivery,
  context: Context,
): Definition {
  const names = context.module.names.forFunction();
  const out = names.issue("out");
  const parameters = parametersOf(plans[0], predicate, names, context);
  const searches = plans.map((plan) =>
    search(plan, predicate, parameters, new Body(context, names.forBlock())),
  );
  const shape =
    delivery.kind === "truth"
      ? truthFunction(searches, predicate)
      : rowsFunction(searches, predicate, delivery, out);
  return {
    kind: "function",
    scope: "session",
    ...shape,
    parameters: [...shape.parameters, ...parameters],
    sources: plans.flatMap(({ clause }) => clause.sources),
  };
}

function emitStep(step: Step, body: Body): void {
  if (step.kind === "read") {
    const { atom, access } = step;
    if (access.kind === "call") emitCall(atom, access, body);
    else emitRead(atom, access, body);
  } else if (step.kind === "fold") emitFold(step, body);
  else if (step.kind === "apply") emitApply(step, body);
  else if (step.kind === "construct") emitConstruct(step, body);
  else if (step.kind === "compare") emitCompare(step, body);
  else if (step.kind === "agree") emitAgree(step, body);
  else emitMeet(step, body);
}

/** What the alternatives have in common, then each in turn. `ending` gives what one does when it holds. */
function inTurn(searches: readonly Search[], ending: (search: Search) => Code, around: Surroundings): Code {
  const endings = searches.map(ending);
  const all = searches.map(({ body }) => body.frames);
  const [first = []] = all;
  if (all.length === 1) return nested(first, endings[0] as Code, around);
  const shared = sharedStart(all);
  const blocks = all.map((frames, place) => {
    const own = nested(frames.slice(shared), endings[place] as Code, {});
    return /^const /m.test(own.text) ? lines(code`{`, indented(own), code`}`) : own;
  });
  const isLong = blocks.some(({ text }) => text.includes("\n"));
  const separated = blocks.flatMap((own, place) => [isLong && place > 0 && remark`or`, own]);
  return nested(first.slice(0, shared), lines(around.prepare, ...separated), { exit: around.exit });
}

/** Whether the rule is one run of statements, which can return where it ends. */
function isStraight(searches: readonly Search[]): boolean {
  return searches.length === 1 && searches.every(({ body }) => body.loops.length === 0);
}

/** An alternative that holds whenever the others are reached makes them dead code, which fails a strict type check. */
function withoutDeadCode(searches: readonly Search[]): readonly Search[] {
  const shared = sharedStart(searches.map(({ body }) => body.frames));
  const certain = searches.find(({ body }) => !body.doubt() && body.frames.slice(shared).every(alwaysPasses));
  return certain ? [certain] : searches;
}

function truthFunction(alternatives: readonly Search[], predicate: Predicate): FunctionShape {
  const searches = withoutDeadCode(alternatives);
  const no = code`return false;`;
  const yes = code`return true;`;
  const shape = (body: Code): FunctionShape => ({ parameters: [], returns: truthTypeOf(predicate), body });
  if (isStraight(searches)) {
    const ending = ({ body }: Search): Code => {
      const doubt = body.doubt();
      return doubt ? code`return ${doubt} ?? true;` : yes;
    };
    return shape(inTurn(searches, ending, { exit: no }));
  }
  const ending = ({ body }: Search): Code => {
    const doubt = body.doubt();
    return doubt ? lines(code`truth = ${doubt} ?? true;`, code`if (truth === true) return true;`) : yes;
  };
  if (!searches.some(({ body }) => body.doubt()))
    return shape(lines(inTurn(searches, ending, { exit: no }), no));
  const prepare = code`let truth: ${helper("Truth")} = false;`;
  return shape(lines(inTurn(searches, ending, { exit: no, prepare }), code`return truth;`));
}

function rowsFunction(
  searches: readonly Search[],
  predicate: Predicate,
  { kind, rowType }: Exclude<Delivery, { kind: "truth" }>,
  out: Code,
): FunctionShape {
  const isView = predicate.strategy.kind === "view";
  const textsIn = ({ plan, body }: Search): Code[] =>
    isView ? [] : textsMadeBy(plan).map((term) => body.value(term));
  const rowOf = ({ plan, body }: Search, doubt = body.doubt()): Code => {
    const values = plan.result.map((term, place) =>
      isView && place === 0 ? body.message(term) : body.value(term),
    );
    return code`[${predicate.fallible ? [...values, doubt ?? code`undefined`] : values}]`;
  };
  const adding = (each: Search): Code => {
    const { body } = each;
    const leave = leaving(each);
    const doubtful = body.doubt();
    const doubt = doubtful && leave ? body.named("doubt", doubtful) : doubtful;
    const made = textsIn(each);
    const added = [rowOf(each, doubt), ...(made.length > 0 ? [code`${helper("lengthOf")}(${made})`] : [])];
    return lines(code`${out}.add(${added});`, leave && doubt ? code`if (!${doubt}) ${leave}` : leave);
  };
  if (kind === "sink") {
    const parameters = [{ name: out, type: code`${helper("Sink")}<${rowType}>` }];
    return { parameters, returns: code`void`, body: inTurn(searches, adding, { exit: code`return;` }) };
  }
  const shape = (body: Code): FunctionShape => ({
    parameters: [],
    returns: code`readonly ${rowType}[]`,
    body,
  });
  const exit = code`return [];`;
  if (isStraight(searches))
    return shape(inTurn(searches, (each) => code`return [${rowOf(each)}];`, { exit }));
  const needsNoSet = (each: Search): boolean =>
    !predicate.fallible && textsIn(each).length === 0 && each.body.isDistinct(each.plan.result);
  if (searches.length === 1 && searches.every(needsNoSet)) {
    const pushing = (each: Search): Code =>
      lines(code`${out}.push(${rowOf(each)});`, each.body.endsAtRow && code`break;`);
    const prepare = code`const ${out}: ${rowType}[] = [];`;
    return shape(lines(inTurn(searches, pushing, { exit, prepare }), code`return ${out};`));
  }
  const prepare = code`const ${out} = ${helper("newRowSet")}<${rowType}>(db);`;
  return shape(lines(inTurn(searches, adding, { exit, prepare }), code`return ${out}.rows;`));
}

/** Leaves the loops that have no more to give once a certain row is found. */
function leaving({ body: { loops, endsAtRow }, settled }: Search): Code | undefined {
  const label = endsAtRow ?? loops[settled];
  return label && (label === loops.at(-1) ? code`break;` : code`break ${label};`);
}
