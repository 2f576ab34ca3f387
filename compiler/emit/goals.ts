// The steps that read no relation: comparisons, operations and patterns.
import type { Comparison } from "../../grammar/tree.ts";
import {
  type AgreeGoal,
  type ApplyGoal,
  type CompareGoal,
  type ConstructGoal,
  canFail,
  isUncertain,
  isVariable,
  type MeetGoal,
  type Term,
} from "../analysis/clause.ts";
import type { AdtType, RecordType } from "../core/program.ts";
import { type Body, isPrimitive } from "./body.ts";
import { type Code, code, reference } from "./code.ts";
import { helper } from "./declarations.ts";
import { guardedFunctor } from "./functors.ts";
import { tupleOf, typeOf } from "./types.ts";

const opposites: Readonly<Record<Comparison, Code>> = {
  "=": code`!==`,
  "!=": code`===`,
  "<": code`>=`,
  "<=": code`>`,
  ">": code`<=`,
  ">=": code`<`,
};

export function emitCompare({ operator, args }: CompareGoal, body: Body): void {
  const [first, second] = args as readonly [Term, Term];
  const [left, right] = [body.value(first), body.value(second)];
  let fails = code`${left} ${opposites[operator]} ${right}`;
  if (operator === "=" || operator === "!=") {
    const same = code`${helper("equal")}(${left}, ${right})`;
    if (!isPrimitive(first) && !isPrimitive(second)) fails = operator === "=" ? code`!${same}` : same;
  } else if (first.type === "symbol") {
    fails = code`${helper("compareSymbols")}(${left}, ${right}) ${opposites[operator]} 0`;
  }
  const known = args.filter(isUncertain).map((term) => code`!${helper("failed")}(${body.value(term)})`);
  body.skipIf(known.reduceRight((rest, test) => code`${test} && ${rest}`, fails));
}

export function emitAgree({ args }: AgreeGoal, body: Body): void {
  if (args.some(isUncertain))
    body.skipIf(code`!${helper("agrees")}(${args.map((term) => body.value(term))})`);
  else body.unify(args[1], body.value(args[0]));
}

export function emitMeet({ args: [result, ...candidates] }: MeetGoal, body: Body): void {
  const values = candidates.map((term) => body.value(term));
  body.unify(
    result,
    values.reduceRight((rest, value) => code`!${helper("failed")}(${value}) ? ${value} : ${rest}`),
  );
}

export function emitApply({ callee, args: [result, ...inputs] }: ApplyGoal, body: Body): void {
  const values = inputs.map((term) => body.value(term));
  let call: Code;
  if (callee.kind === "field") {
    const complaint = `\`nil\` has no field \`${callee.record.fields[callee.index]?.name}\``;
    const failure = code`new ${helper("Failure")}(${complaint})`;
    call =
      inputs[0]?.kind === "constant"
        ? failure
        : code`${values} === null ? ${failure} : ${values}[${callee.index}]`;
  } else if (callee.kind === "custom")
    call = code`${guardedFunctor(callee.functor, body.context.module)}(${values})`;
  else {
    const { family, name, exportName } = callee.operation;
    const readsText = family !== "operators" || name === "contains";
    const paced = values.map((value, place) =>
      readsText && isVariable(inputs[place]) && inputs[place].type === "symbol"
        ? code`db.paced(${value})`
        : value,
    );
    call = code`${reference(exportName)}(${paced})`;
  }

  let value = body.ifKnown(inputs, call);
  if (callee.kind === "range") {
    const range = isUncertain(result) ? body.constant("values", value) : undefined;
    value = body.loop("value", range ? code`${helper("failed")}(${range}) ? [${range}] : ${range}` : value);
  }
  body.unify(result, value);
  if (canFail(callee)) body.doubts.push(body.value(result));
}

export function emitConstruct(goal: ConstructGoal, body: Body): void {
  const { type, branch, args } = goal;
  const [value, ...fields] = args;
  const { module } = body.context;
  const first = branch === undefined ? 0 : 1;
  if (!body.isBound(value)) {
    const elements = [...(branch === undefined ? [] : [branch]), ...fields.map((field) => body.value(field))];
    body.unify(value, body.ifKnown(fields, code`[${elements}] as ${typeOf(type, module)}`));
    return;
  }
  let field = (place: number): Code => code`${body.value(value)}[${first + place}]`;
  const known = body.fields.get(value);
  if (known) field = (place) => known[place] as Code;
  else if (isUncertain(value)) {
    const shape = tupleOf(fieldsOf(type, branch), branch, module);
    const inputs = [body.value(value), ...(branch === undefined ? [] : [branch])];
    const parts = body.present("parts", code`${helper("fieldsOf")}<${shape}>(${inputs})`);
    field = (place) => code`${helper("failed")}(${parts}) ? ${parts} : ${parts}[${first + place}]`;
  } else
    body.skipIf(
      branch === undefined
        ? code`${body.value(value)} === null`
        : code`${body.value(value)}[0] !== ${branch}`,
    );
  for (const [place, slot] of fields.entries()) body.unify(slot, field(place));
}

function fieldsOf(type: RecordType | AdtType, branch: string | undefined): RecordType["fields"] {
  return type.kind === "record"
    ? type.fields
    : (type.branches.find(({ name }) => name === branch)?.fields ?? []);
}
