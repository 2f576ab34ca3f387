// The steps that read no relation: comparisons, operations and patterns.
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
import type { AdtType, Field, RecordType } from "../core/program.ts";
import { type Body, same } from "./body.ts";
import { type Code, code, reference } from "./code.ts";
import { anyOf, compared, not, truthy } from "./conditions.ts";
import { helper } from "./declarations.ts";
import { guardedFunctor } from "./functors.ts";
import { typeOf } from "./types.ts";

export function emitCompare({ operator, args }: CompareGoal, body: Body): void {
  const [first, second] = args as readonly [Term, Term];
  const [left, right] = [body.value(first), body.value(second)];
  let condition = compared(left, operator, right);
  if (operator === "=" || operator === "!=") {
    const equal = same(second.kind === "constant" ? second : first, left, right);
    condition = operator === "=" ? equal : not(equal);
  } else if (first.type === "symbol")
    condition = compared(code`${helper("compareSymbols")}(${left}, ${right})`, operator, code`0`);
  const unknown = args.filter(isUncertain).map((term) => truthy(body.anyUnknown([term])));
  body.require(anyOf([...unknown, condition]));
}

export function emitAgree({ args }: AgreeGoal, body: Body): void {
  if (args.some(isUncertain)) body.agree(body.value(args[0]), body.value(args[1]));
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
    const hint = isVariable(result) ? result.name : "value";
    value = body.loop(hint, range ? code`${helper("failed")}(${range}) ? [${range}] : ${range}` : value);
  }
  body.unify(result, value);
  if (canFail(callee)) body.doubtIf(body.value(result));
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
    body.require(truthy(code`${helper("mayBe")}(${[body.value(value), ...(branch ? [branch] : [])]})`));
    field = (place) => {
      const own = typeOf((fieldsOf(type, branch)[place] as Field).type, module);
      return code`${helper("partOf")}<${own}>(${body.value(value)}, ${first + place})`;
    };
  } else if (branch === undefined) body.require(compared(body.value(value), "!=", code`null`));
  else body.require(compared(code`${body.value(value)}[0]`, "=", code`${branch}`));
  for (const [place, slot] of fields.entries()) body.unify(slot, field(place));
}

function fieldsOf(type: RecordType | AdtType, branch: string | undefined): RecordType["fields"] {
  return type.kind === "record"
    ? type.fields
    : (type.branches.find(({ name }) => name === branch)?.fields ?? []);
}
